import type { Role } from '../../../../contract/access.js';
import type { GrantableRole, Member } from '../../../../contract/members.js';
import type { MemberCaller, WorkspaceCaller } from '../../../http/caller.js';
import { fail } from '../../../http/errors.js';
import type { Reader, Tx } from '../../../platform/db/index.js';
import { Hook } from '../../../platform/hooks.js';
import type { Services } from '../../feature.js';
import type { LockedTx } from '../../locked.js';
import { recordAudit } from '../events/index.js';
import { normalizeEmail, requirePasswordSession } from './people.js';
import { lockWorkspace, type WorkspaceLock } from './queries.js';
import type { MemberRow } from './tables.js';

/** Someone left a workspace or was removed from it. */
export const memberRemoved = new Hook<{ workspaceId: string; userId: string }>('member removed');

const membersOf = (db: Reader, workspaceId: string) =>
  db
    .selectFrom('members')
    .innerJoin('users', 'users.id', 'members.user_id')
    .select(['users.id as userId', 'name', 'email', 'role', 'avatar_url as avatarUrl'])
    .where('workspace_id', '=', workspaceId);

/** Only those who manage members learn whose account has nothing but a password. */
export async function listMembers(
  db: Reader,
  { workspaceId, role }: WorkspaceCaller,
): Promise<(Member & { twoFactorEnabled?: boolean })[]> {
  const rows = await membersOf(db, workspaceId)
    .leftJoin('authenticators', 'authenticators.user_id', 'users.id')
    .select(['enabled_at', 'login'])
    .orderBy('members.created_at')
    .orderBy('users.id')
    .execute();
  const manages = role === 'owner' || role === 'admin';
  return rows.map(({ enabled_at, login, ...member }) =>
    manages && login !== null ? { ...member, twoFactorEnabled: enabled_at !== null } : member,
  );
}

export const findMember = (db: Reader, workspaceId: string, userId: string): Promise<Member | undefined> =>
  membersOf(db, workspaceId).where('user_id', '=', userId.toLowerCase()).executeTakeFirst();

const getMember = async (db: Reader, workspaceId: string, userId: string): Promise<Member> =>
  (await findMember(db, workspaceId, userId)) ?? fail(404, 'Member not found');

/** Accounts that single sign-on made have no login, and their address is stored in that form instead. */
export const findMemberByAddress = (db: Reader, workspaceId: string, email: string): Promise<Member | undefined> =>
  membersOf(db, workspaceId)
    .where((eb) => eb(eb.fn.coalesce('login', 'email'), '=', normalizeEmail(email)))
    .executeTakeFirst();

/** Locks the workspace, and refuses a caller whose role changed while the request waited for that. */
export async function lockWorkspaceAsMember(tx: Tx, caller: MemberCaller): Promise<WorkspaceLock> {
  const lock = await lockWorkspace(tx, caller.workspaceId);
  const self = await findMember(tx, caller.workspaceId, caller.userId);
  if (self?.role !== caller.role) fail(403, 'Your role in this workspace has just changed');
  return lock;
}

export function requireOwnerForAdmins({ role }: MemberCaller, ...involved: Role[]): void {
  if (role === 'owner' || !involved.includes('admin')) return;
  const message = 'Only the owner may add, change or remove an admin';
  fail(403, { code: 'insufficient_workspace_permission', message, permission: 'workspace:own', role });
}

/** Call `claimSeat` first. */
export async function addMember(tx: LockedTx, member: MemberRow): Promise<void> {
  await tx.insertInto('members').values(member).execute();
}

const setRole = (tx: Tx, workspaceId: string, userId: string, role: Role) =>
  tx
    .updateTable('members')
    .set({ role })
    .where('workspace_id', '=', workspaceId)
    .where('user_id', '=', userId)
    .execute();

export function changeRole(
  services: Services,
  caller: MemberCaller,
  userId: string,
  role: GrantableRole,
): Promise<Member> {
  return services.db.write(async (tx) => {
    await lockWorkspaceAsMember(tx, caller);
    const member = await getMember(tx, caller.workspaceId, userId);
    if (member.role === 'owner') fail(409, "The owner's role changes only by a transfer of ownership");
    requireOwnerForAdmins(caller, member.role, role);
    await setRole(tx, caller.workspaceId, member.userId, role);
    const metadata = { userId: member.userId, email: member.email, role, previousRole: member.role };
    await recordAudit(services, tx, caller, { action: 'workspace.member_role_change', metadata });
    return { ...member, role };
  });
}

export function removeMember(
  services: Services,
  caller: MemberCaller,
  userId: string,
  { keepInvitations }: { keepInvitations: boolean },
): Promise<void> {
  return services.db.write(async (tx) => {
    await lockWorkspaceAsMember(tx, caller);
    const member = await getMember(tx, caller.workspaceId, userId);
    if (member.role !== 'owner') requireOwnerForAdmins(caller, member.role);
    if (!keepInvitations) await revokeInvitationsOf(services, tx, caller, member.userId);
    await endMembership(services, tx, caller, member);
  });
}

export function leaveWorkspace(services: Services, caller: MemberCaller): Promise<void> {
  return services.db.write(async (tx) => {
    await lockWorkspaceAsMember(tx, caller);
    await revokeInvitationsOf(services, tx, caller, caller.userId);
    await endMembership(services, tx, caller, await getMember(tx, caller.workspaceId, caller.userId));
  });
}

/** Someone who goes must not get back in through an invitation that they sent to a second address of their own. */
async function revokeInvitationsOf(services: Services, tx: Tx, caller: MemberCaller, userId: string): Promise<void> {
  const revoked = await tx
    .updateTable('invitations')
    .set({ status: 'revoked' })
    .where('workspace_id', '=', caller.workspaceId)
    .where('inviter_id', '=', userId)
    .where('status', '=', 'pending')
    .where('expires_at', '>', services.clock.now())
    .returning('email')
    .execute();
  for (const metadata of revoked)
    await recordAudit(services, tx, caller, { action: 'workspace.invitation_revoke', metadata });
}

async function endMembership(services: Services, tx: Tx, caller: MemberCaller, { userId, email, role }: Member) {
  const { workspaceId } = caller;
  if (role === 'owner') fail(409, 'The owner cannot leave or be removed. Transfer the ownership first.');
  await tx.deleteFrom('members').where('workspace_id', '=', workspaceId).where('user_id', '=', userId).execute();
  await services.hooks.fire(tx, memberRemoved, { workspaceId, userId });
  await recordAudit(services, tx, caller, { action: 'workspace.member_remove', metadata: { userId, email, role } });
}

export function transferOwnership(services: Services, caller: MemberCaller, userId: string): Promise<string> {
  return services.db.write(async (tx) => {
    await lockWorkspaceAsMember(tx, caller);
    // An admin who runs the identity provider can sign in as whoever has linked to it, and must not gain by that.
    const self = await tx.selectFrom('users').select('login').where('id', '=', caller.userId).executeTakeFirstOrThrow();
    if (self.login !== null) requirePasswordSession(caller);
    const heir = await getMember(tx, caller.workspaceId, userId);
    if (heir.role === 'owner') fail(409, 'You are the owner already');
    await setRole(tx, caller.workspaceId, caller.userId, 'admin');
    await setRole(tx, caller.workspaceId, heir.userId, 'owner');
    const metadata = { userId: heir.userId, email: heir.email };
    await recordAudit(services, tx, caller, { action: 'workspace.ownership_transfer', metadata });
    return heir.userId;
  });
}
