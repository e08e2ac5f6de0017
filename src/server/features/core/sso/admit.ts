import { fail } from '../../../http/errors.js';
import type { Tx } from '../../../platform/db/index.js';
import type { Services } from '../../feature.js';
import type { LockedTx } from '../../locked.js';
import { createUser, getUser, type UserRow } from '../accounts/index.js';
import { recordAudit } from '../events/index.js';
import { addMember, claimSeat, findMember, findMemberByAddress, type WorkspaceRow } from '../workspaces/index.js';
import type { Attempt } from './attempt.js';
import type { Identity } from './identity.js';

/**
 * The account that an identity stands for in a workspace. People are known by issuer and subject. An address
 * never leads to an account, since the workspace's admins choose the provider and it can claim any.
 */
export async function admit(
  services: Services,
  tx: LockedTx,
  workspace: WorkspaceRow,
  identity: Identity,
  link: Attempt['link'],
): Promise<UserRow> {
  const { issuer, subject } = identity;
  const key = { workspace_id: workspace.id, issuer };
  const known = await tx
    .selectFrom('sso_identities')
    .select('user_id')
    .where((eb) => eb.and({ ...key, subject }))
    .executeTakeFirst();
  const linker = link && (await linkingUser(services, tx, workspace.id, identity, link));
  if (known) {
    if (linker && linker.id !== known.user_id) fail(409, 'This identity belongs to another member of the workspace');
    return getUser(tx, known.user_id);
  }

  const user = linker ?? (await join(services, tx, workspace, identity));
  // Linking again replaces the member's earlier identity at this provider.
  await tx
    .deleteFrom('sso_identities')
    .where((eb) => eb.and({ ...key, user_id: user.id }))
    .execute();
  await tx
    .insertInto('sso_identities')
    .values({ ...key, subject, user_id: user.id, created_at: services.clock.now() })
    .execute();
  const by = { workspaceId: workspace.id, userId: user.id, keyId: null };
  await recordAudit(services, tx, by, {
    action: linker ? 'workspace.sso_link' : 'workspace.sso_join',
    metadata: { email: identity.email, issuer },
  });
  return user;
}

async function linkingUser(
  { clock }: Services,
  tx: Tx,
  workspaceId: string,
  identity: Identity,
  link: NonNullable<Attempt['link']>,
): Promise<UserRow | undefined> {
  const session = await tx
    .selectFrom('sessions')
    .select('user_id')
    .where('id', '=', link.sessionId)
    .where('expires_at', '>', clock.now())
    .executeTakeFirst();
  const user = session && (await findMember(tx, workspaceId, session.user_id)) && (await getUser(tx, session.user_id));
  if (link.ownAddressOnly) return user?.login === identity.email ? user : undefined;
  return user ?? fail(403, 'The session that began the linking has ended. Sign in with your password and try again.');
}

async function join(
  services: Services,
  tx: LockedTx,
  workspace: WorkspaceRow,
  { email, name }: Identity,
): Promise<UserRow> {
  const namesake = await findMemberByAddress(tx, workspace.id, email);
  if (namesake) {
    const hasPassword = (await getUser(tx, namesake.userId)).login !== null;
    const advice = hasPassword
      ? 'Sign in with your password, then link single sign-on from there.'
      : 'That member came through another identity. Ask an admin to remove them, then sign in again.';
    fail(409, `${email} is already a member of this workspace. ${advice}`);
  }
  await claimSeat(services, tx, workspace, email);
  const user = await createUser(services, tx, { email, name, homeWorkspaceId: workspace.id });
  await addMember(tx, {
    workspace_id: workspace.id,
    user_id: user.id,
    role: 'member',
    created_at: services.clock.now(),
  });
  return user;
}
