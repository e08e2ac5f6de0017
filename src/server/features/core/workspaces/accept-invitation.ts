import type { GrantableRole, InvitationPreview } from '../../../../contract/members.js';
import { formatTimestamp } from '../../../../contract/time.js';
import type { PersonCaller } from '../../../http/caller.js';
import { fail } from '../../../http/errors.js';
import { hashToken } from '../../../platform/crypto/tokens.js';
import type { Reader } from '../../../platform/db/index.js';
import type { Services } from '../../feature.js';
import { recordAudit } from '../events/index.js';
import { failUnconfirmed, findUnconfirmed, requirePasswordSession } from './people.js';
import { getWorkspace, lockWorkspace } from './queries.js';
import type { InvitationRow } from './tables.js';

/** With a `login`, it must also be for that address. */
export async function getPendingInvitation(
  db: Reader,
  token: string,
  now: number,
  login?: string | null,
): Promise<InvitationRow> {
  const row = await db
    .selectFrom('invitations')
    .selectAll()
    .where('token_hash', '=', hashToken(token))
    .executeTakeFirst();
  if (row?.status !== 'pending') fail(404, 'Invitation not found');
  if (row.expires_at <= now) fail(410, 'The invitation has expired. Ask for a new one.');
  if (login !== undefined && login !== row.login) fail(403, 'The invitation is for another email address');
  return row;
}

export async function previewInvitation({ db, clock }: Services, token: string): Promise<InvitationPreview> {
  const row = await getPendingInvitation(db.read, token, clock.now());
  return {
    workspaceName: (await getWorkspace(db.read, row.workspace_id)).name,
    invitedBy: row.invited_by,
    email: row.email,
    role: row.role,
    expiresAt: formatTimestamp(row.expires_at),
  };
}

export function acceptInvitation(
  services: Services,
  caller: PersonCaller,
  token: string,
): Promise<{ workspaceId: string; role: GrantableRole }> {
  requirePasswordSession(caller);
  const now = services.clock.now();
  return services.db.write(async (tx) => {
    const { login } = await tx
      .selectFrom('users')
      .select('login')
      .where('id', '=', caller.userId)
      .executeTakeFirstOrThrow();
    await lockWorkspace(tx, (await getPendingInvitation(tx, token, now, login)).workspace_id);
    // Read again under the lock: it may have been accepted or revoked meanwhile.
    const { id, workspace_id, role, email } = await getPendingInvitation(tx, token, now);
    const unconfirmed = await findUnconfirmed(services, tx, caller.userId);
    if (unconfirmed && unconfirmed.invitation_id !== id) failUnconfirmed();
    await tx.updateTable('invitations').set({ status: 'accepted' }).where('id', '=', id).execute();
    await tx.insertInto('members').values({ workspace_id, user_id: caller.userId, role, created_at: now }).execute();
    const by = { ...caller, workspaceId: workspace_id };
    await recordAudit(services, tx, by, { action: 'workspace.invitation_accept', metadata: { email, role } });
    return { workspaceId: workspace_id, role };
  });
}
