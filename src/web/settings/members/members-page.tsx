import { UserMinus, UserPlus } from 'lucide-react';
import type { GrantableRole, Member } from '../../../contract/members.js';
import { mutate, useAction, useApi, useCan, useMe } from '../../app/index.js';
import {
  Avatar,
  Badge,
  Button,
  type Column,
  IconButton,
  Loaded,
  openDialog,
  Section,
  Select,
  Table,
} from '../../ui/index.js';
import { NameCell, Options } from '../parts.js';
import { Invitations, InviteDialog } from './invitations.js';
import { RemoveMemberDialog } from './remove-member.js';
import { RequireTwoFactor } from './require-two-factor.js';
import { roleNames, useManagedRoles } from './roles.js';

function RoleCell({ member: { userId, email, role } }: { member: Member }) {
  const roles = useManagedRoles();
  const change = useAction(
    (next: GrantableRole) =>
      mutate('PATCH /api/workspaces/current/members/{user_id}', { params: { user_id: userId }, body: { role: next } }),
    'Role changed',
  );
  if (!(role in roles)) return roleNames[role];
  return (
    <Select
      aria-label={`Role of ${email}`}
      className="w-28"
      value={role}
      onChange={({ target }) => change.run(target.value as GrantableRole)}
    >
      <Options of={roles} />
    </Select>
  );
}

const remove = (member: Member) => openDialog((close) => <RemoveMemberDialog member={member} onClose={close} />);

export default function MembersPage() {
  const me = useMe();
  const roles = useManagedRoles();
  const isAdmin = useCan()('workspace:admin');
  const columns: Column<Member & { twoFactorEnabled?: boolean }>[] = [
    {
      header: 'Person',
      cell: ({ userId, name, email, twoFactorEnabled }) => (
        <span className="flex items-center gap-3">
          <span className="max-sm:hidden">
            <Avatar name={name} />
          </span>
          <NameCell name={userId === me.id ? `${name} (you)` : name} detail={email} />
          {twoFactorEnabled && <Badge tone="success">Two-factor</Badge>}
        </span>
      ),
    },
    { header: 'Role', cell: (member) => <RoleCell member={member} /> },
    {
      header: 'Actions',
      actions: true,
      cell: (member) =>
        member.role in roles && (
          <IconButton icon={UserMinus} label={`Remove ${member.email}`} onClick={() => remove(member)} />
        ),
    },
  ];
  const invite = (
    <Button variant="primary" icon={UserPlus} onClick={() => openDialog((close) => <InviteDialog onClose={close} />)}>
      Invite someone
    </Button>
  );
  return (
    <>
      <Section
        title="People"
        description={
          isAdmin ? 'Only the owner manages admins.' : 'The owner and admins invite people and change roles.'
        }
        actions={isAdmin && invite}
      >
        <Loaded query={useApi('GET /api/workspaces/current/members')}>
          {({ items }) => <Table label="Members" rows={items} rowKey={({ userId }) => userId} columns={columns} />}
        </Loaded>
      </Section>
      {isAdmin && <Invitations />}
      {isAdmin && <RequireTwoFactor />}
    </>
  );
}
