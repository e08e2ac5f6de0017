import { SearchX } from 'lucide-react';
import type { AdminWorkspace } from '../../../contract/admin.js';
import type { PlanId } from '../../../contract/plans.js';
import { parseTimestamp } from '../../../contract/time.js';
import { client, mutate, planNames } from '../../app/index.js';
import {
  type Column,
  confirm,
  EmptyState,
  formatBytes,
  formatDate,
  Menu,
  MenuItem,
  openDialog,
  Table,
} from '../../ui/index.js';
import { Paged } from '../paged.js';
import { NameCell } from '../parts.js';
import { billingNames, PlanDialog } from './plan-dialog.js';

const liftSso = ({ id, name }: AdminWorkspace) =>
  confirm({
    danger: true,
    title: `Stop requiring single sign-on in “${name}”?`,
    description: 'Its members can use their passwords again, even those whom the provider no longer accepts.',
    confirmLabel: 'Allow passwords',
    onConfirm: () =>
      mutate('DELETE /api/admin/workspaces/{workspace_id}/sso-enforcement', { params: { workspace_id: id } }),
  });

const remarksOn = ({ plan, effectivePlan, billingStatus, periodEnd, apiAccess }: AdminWorkspace) =>
  [
    plan !== effectivePlan && `${planNames[plan as PlanId]} has lapsed`,
    billingStatus !== 'active' && billingNames[billingStatus],
    periodEnd && `${parseTimestamp(periodEnd) > Date.now() ? 'Until' : 'Ended'} ${formatDate(periodEnd)}`,
    !apiAccess && 'API paused',
  ]
    .filter(Boolean)
    .join(' · ');

const columns: Column<AdminWorkspace>[] = [
  { header: 'Workspace', cell: ({ name, ownerEmail }) => <NameCell name={name} detail={ownerEmail} /> },
  { header: 'Plan', cell: (row) => <NameCell name={planNames[row.effectivePlan]} detail={remarksOn(row)} /> },
  { header: 'Members', align: 'right', wideOnly: true, cell: ({ memberCount }) => memberCount },
  { header: 'Stored', align: 'right', wideOnly: true, cell: ({ usedBytes }) => formatBytes(usedBytes) },
  {
    header: 'Actions',
    actions: true,
    cell: (row) => (
      <Menu label={`Actions for ${row.name}`}>
        <MenuItem onSelect={() => openDialog((close) => <PlanDialog workspace={row} onClose={close} />)}>
          Change plan and limits
        </MenuItem>
        {row.ssoEnforced && <MenuItem onSelect={() => liftSso(row)}>Stop requiring single sign-on</MenuItem>}
      </Menu>
    ),
  },
];

export function Workspaces({ search }: { search?: string }) {
  return (
    <Paged
      queryKey={['admin workspaces', search]}
      read={(cursor) => client.request('GET /api/admin/workspaces', { query: { search, cursor } })}
    >
      {(rows) => (
        <Table
          label="Workspaces"
          rows={rows}
          rowKey={({ id }) => id}
          columns={columns}
          empty={<EmptyState icon={SearchX} title="No workspace matches" />}
        />
      )}
    </Paged>
  );
}
