import { Mail, X } from 'lucide-react';
import { useState } from 'react';
import type { GrantableRole, Invitation } from '../../../contract/members.js';
import { mutate, pageContext, useApi, useServerInfo } from '../../app/index.js';
import {
  Badge,
  type Column,
  CopyField,
  confirm,
  EmptyState,
  Field,
  FormDialog,
  type FormValues,
  formatDate,
  IconButton,
  Input,
  Loaded,
  Notice,
  Section,
  Select,
  Table,
  Time,
} from '../../ui/index.js';
import { Named, Options, reveal } from '../parts.js';
import { roleHints, roleNames, useManagedRoles } from './roles.js';

export function InviteDialog({ onClose }: { onClose(): void }) {
  const [role, setRole] = useState<GrantableRole>('member');
  const mail = useServerInfo().data?.mail;

  async function invite({ text }: FormValues) {
    const { email, token, expiresAt } = await mutate('POST /api/workspaces/current/invitations', {
      body: { email: text('email'), role },
    });
    reveal(
      mail ? `An invitation is on its way to ${email}` : `Send this link to ${email}`,
      `The link works for that address only, until ${formatDate(expiresAt)}. It is not shown again.`,
      <CopyField label="invitation link" value={`${pageContext.baseUrl}/invite/${token}`} />,
    );
  }

  return (
    <FormDialog title="Invite someone" submitLabel="Invite" onSubmit={invite} onClose={onClose}>
      {mail === false && <Notice>This server sends no mail, so you get a link to pass on.</Notice>}
      <Field label="Email">
        <Input name="email" type="email" required maxLength={254} autoComplete="off" />
      </Field>
      <Field label="Role" hint={roleHints[role]}>
        <Select value={role} onChange={({ target }) => setRole(target.value as GrantableRole)}>
          <Options of={useManagedRoles()} />
        </Select>
      </Field>
    </FormDialog>
  );
}

const revoke = ({ id, email }: Invitation) =>
  confirm({
    danger: true,
    title: `Revoke the invitation for ${email}?`,
    description: 'Its link stops working, and its seat is free again.',
    confirmLabel: 'Revoke invitation',
    onConfirm: () =>
      mutate('DELETE /api/workspaces/current/invitations/{invitation_id}', { params: { invitation_id: id } }),
  });

const columns: Column<Invitation>[] = [
  { header: 'Invited', cell: ({ email, role }) => <Named name={email} detail={roleNames[role]} /> },
  {
    header: 'Expires',
    cell: ({ status, expiresAt }) =>
      status === 'expired' ? <Badge tone="warning">Expired</Badge> : <Time value={expiresAt} />,
  },
  {
    header: 'Actions',
    actions: true,
    cell: (entry) => (
      <IconButton icon={X} label={`Revoke the invitation for ${entry.email}`} onClick={() => revoke(entry)} />
    ),
  },
];

export function Invitations() {
  return (
    <Section title="Invitations" description="For a new link, invite the same address again.">
      <Loaded query={useApi('GET /api/workspaces/current/invitations')}>
        {({ items }) => (
          <Table
            label="Invitations"
            rows={items.filter(({ status }) => status === 'pending' || status === 'expired')}
            rowKey={({ id }) => id}
            columns={columns}
            empty={
              <EmptyState icon={Mail} title="No open invitations">
                An invitation lasts 7 days, and holds a seat until then.
              </EmptyState>
            }
          />
        )}
      </Loaded>
    </Section>
  );
}
