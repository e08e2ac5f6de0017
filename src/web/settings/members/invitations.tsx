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
  inPlainWords,
  Loaded,
  Notice,
  Section,
  Select,
  Table,
  Time,
} from '../../ui/index.js';
import { NameCell, Options, reveal } from '../parts.js';
import { roleHints, roleNames, useManagedRoles } from './roles.js';

const isOnItsWay = ({ mail }: Invitation) => mail?.status === 'sending' || mail?.status === 'retrying';

/** Follows the mails that are still on their way. */
const useInvitations = () =>
  useApi(
    'GET /api/workspaces/current/invitations',
    {},
    { refetchInterval: ({ state }) => Boolean(state.data?.items.some(isOnItsWay)) && 2000 },
  );

const mailStates = {
  sending: { tone: 'neutral', badge: 'Sending', title: 'The mail is being sent.' },
  sent: { tone: 'success', badge: 'Sent', title: 'The mail server has taken the invitation.' },
  retrying: {
    tone: 'warning',
    badge: 'Not sent yet',
    title: 'The mail is not sent yet. It is tried again for an hour.',
  },
  failed: { tone: 'danger', badge: 'Not sent', title: 'The mail was not sent. Pass the link on yourself.' },
} as const;

function MailNotice({ id }: { id: string }) {
  const mail = useInvitations().data?.items.find((entry) => entry.id === id)?.mail;
  if (!mail) return null;
  const { tone, title } = mailStates[mail.status];
  return <Notice {...{ tone, title }}>{mail.error && inPlainWords(mail.error)}</Notice>;
}

function MailCell({ mail }: Pick<Invitation, 'mail'>) {
  if (!mail) return <span className="text-muted">None</span>;
  const { tone, badge } = mailStates[mail.status];
  return (
    <>
      <Badge tone={tone}>{badge}</Badge>
      <span className="block max-w-64 text-xs text-muted wrap-anywhere">{inPlainWords(mail.error ?? '')}</span>
    </>
  );
}

export function InviteDialog({ onClose }: { onClose(): void }) {
  const [role, setRole] = useState<GrantableRole>('member');
  const mail = useServerInfo().data?.mail;

  async function invite({ text }: FormValues) {
    const { id, email, token, expiresAt } = await mutate('POST /api/workspaces/current/invitations', {
      body: { email: text('email'), role },
    });
    reveal(
      mail ? `Invitation for ${email}` : `Send this link to ${email}`,
      `The link works for that address only, until ${formatDate(expiresAt)}. It is not shown again.`,
      <>
        <MailNotice id={id} />
        <CopyField label="invitation link" value={`${pageContext.baseUrl}/invite/${token}`} />
      </>,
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

const columnsFor = (managed: Record<string, string>, sendsMail: boolean): Column<Invitation>[] => [
  {
    header: 'Invited',
    cell: ({ email, role, invitedBy }) => (
      <NameCell name={email} detail={invitedBy ? `${roleNames[role]}, by ${invitedBy}` : roleNames[role]} />
    ),
  },
  ...(sendsMail ? [{ header: 'Mail', cell: ({ mail }: Invitation) => <MailCell mail={mail} /> }] : []),
  {
    header: 'Expires',
    cell: ({ status, expiresAt }) =>
      status === 'expired' ? <Badge tone="warning">Expired</Badge> : <Time value={expiresAt} />,
  },
  {
    header: 'Actions',
    actions: true,
    cell: (entry) =>
      entry.role in managed && (
        <IconButton icon={X} label={`Revoke the invitation for ${entry.email}`} onClick={() => revoke(entry)} />
      ),
  },
];

export function Invitations() {
  const columns = columnsFor(useManagedRoles(), useServerInfo().data?.mail ?? false);
  return (
    <Section title="Invitations" description="For a new link, invite the same address again.">
      <Loaded query={useInvitations()}>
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
