import { Ban, RefreshCw, Send } from 'lucide-react';
import { Link } from 'react-router';
import type { ReplacementRequest } from '../../contract/replacement-requests.js';
import { client, filePath, mutate, refresh, useCan } from '../app/index.js';
import { hasPassed, StatusBadge } from '../intake/status-badge.js';
import { type Column, confirm, EmptyState, Menu, MenuItem, Table, Time } from '../ui/index.js';
import { showLink, shownOnce } from './share-link.js';

type Row = ReplacementRequest & { assetName?: string };

const isOpen = ({ status }: Row) => status === 'pending' || status === 'submitted';

function Actions({ row }: { row: Row }) {
  const params = { asset_id: row.assetId, request_id: row.id };
  const rotate = () =>
    confirm({
      title: 'Make a new link?',
      description: 'The old link stops working. A file that was already sent stays.',
      confirmLabel: 'Make a new link',
      async onConfirm() {
        const route = 'POST /api/assets/{asset_id}/replacement-requests/{request_id}/rotate-link';
        showLink((await mutate(route, { params })).sharePath, shownOnce);
      },
    });
  const revoke = () =>
    confirm({
      title: 'Revoke this request?',
      description: `The link stops working${row.filename ? `, and ${row.filename} is deleted` : ''}.`,
      confirmLabel: 'Revoke',
      danger: true,
      async onConfirm() {
        const latest = (await client.replacementRequests.listForFile(row.assetId)).find(({ id }) => id === row.id);
        if (latest && latest.submittedAt !== row.submittedAt) {
          void refresh();
          throw new Error(`${latest.filename} has just arrived, and would be deleted. Look at it under Review first`);
        }
        await mutate('DELETE /api/assets/{asset_id}/replacement-requests/{request_id}', { params });
      },
    });
  return (
    <Menu>
      <MenuItem icon={RefreshCw} disabled={hasPassed(row.expiresAt)} onSelect={rotate}>
        New link
      </MenuItem>
      <MenuItem icon={Ban} danger onSelect={revoke}>
        Revoke
      </MenuItem>
    </Menu>
  );
}

function StatusCell({ id, status, publication, expiresAt }: Row) {
  const badge = (
    <StatusBadge status={status === 'pending' && hasPassed(expiresAt) ? 'expired' : status} publication={publication} />
  );
  return status === 'submitted' ? <Link to={`/review?item=${id}`}>{badge}</Link> : badge;
}

const fileColumn: Column<Row> = {
  header: 'File',
  cell: ({ assetId, assetName }) => (
    <Link to={filePath(assetId, 'requests')} className="font-medium wrap-anywhere hover:underline">
      {assetName}
    </Link>
  ),
};

export function RequestTable({ rows, namesFiles }: { rows: Row[]; namesFiles?: boolean }) {
  const canWrite = useCan()('assets:write');
  return (
    <Table
      label="Replacement requests"
      rows={rows}
      rowKey={({ id }) => id}
      empty={
        <EmptyState icon={Send} title="No replacement requests">
          Send someone a link through which they can propose a new version of one file.
        </EmptyState>
      }
      columns={[
        ...(namesFiles ? [fileColumn] : []),
        {
          header: 'Recipient',
          wideOnly: namesFiles,
          cell: ({ recipientName }) => <span className="wrap-anywhere">{recipientName ?? 'Not named'}</span>,
        },
        { header: 'Status', cell: (row) => <StatusCell {...row} /> },
        {
          header: 'Sent file',
          wideOnly: true,
          cell: ({ filename }) => <span className="wrap-anywhere">{filename}</span>,
        },
        { header: 'Link expires', wideOnly: true, cell: (row) => isOpen(row) && <Time value={row.expiresAt} /> },
        { header: 'Actions', actions: true, cell: (row) => canWrite && isOpen(row) && <Actions row={row} /> },
      ]}
    />
  );
}
