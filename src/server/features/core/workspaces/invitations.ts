import type { GrantableRole, Invitation } from '../../../../contract/members.js';
import { formatTimestamp } from '../../../../contract/time.js';
import type { MemberCaller } from '../../../http/caller.js';
import { fail } from '../../../http/errors.js';
import { day } from '../../../platform/clock.js';
import { hashToken, newToken } from '../../../platform/crypto/tokens.js';
import { newId } from '../../../platform/ids.js';
import type { Mail } from '../../../platform/mail/index.js';
import type { Services } from '../../feature.js';
import { recordAudit } from '../events/index.js';
import { findMember, findMemberByAddress, lockWorkspaceAsMember, requireOwnerForAdmins } from './members.js';
import { normalizeEmail } from './people.js';
import { claimSeat } from './seats.js';
import type { InvitationRow } from './tables.js';

const toInvitation = (row: InvitationRow, now: number): Invitation => ({
  id: row.id,
  email: row.email,
  role: row.role,
  status: row.status === 'pending' && row.expires_at <= now ? 'expired' : row.status,
  expiresAt: formatTimestamp(row.expires_at),
  createdAt: formatTimestamp(row.created_at),
});

const invitationMail = (row: InvitationRow, workspace: string, link: string): Mail => ({
  to: row.email,
  subject: `Join ${workspace} on Holdfast`,
  text: `${row.invited_by ?? 'Someone'} has invited you to the workspace "${workspace}", with the role ${row.role}.

Accept the invitation here:
${link}

The link works until ${new Date(row.expires_at).toUTCString()}. If you did not expect it, ignore this mail.
`,
});

export function invite(
  services: Services,
  caller: MemberCaller,
  { email, role, expiresInDays }: { email: string; role: GrantableRole; expiresInDays: number },
): Promise<Invitation & { token: string; acceptPath: string }> {
  requireOwnerForAdmins(caller, role);
  const token = newToken();
  const now = services.clock.now();
  return services.db.write(async (tx) => {
    const { locked, workspace } = await lockWorkspaceAsMember(tx, caller);
    if (await findMemberByAddress(tx, workspace.id, email)) fail(409, `${email} is already a member`);
    await claimSeat(services, locked, workspace, email);
    const row: InvitationRow = {
      id: newId(),
      workspace_id: workspace.id,
      email,
      login: normalizeEmail(email),
      role,
      status: 'pending',
      token_hash: hashToken(token),
      invited_by: (await findMember(tx, workspace.id, caller.userId))?.name ?? null,
      created_at: now,
      expires_at: now + expiresInDays * day,
    };
    await tx.insertInto('invitations').values(row).execute();
    const link = `${services.settings.baseUrl}/invite/${token}`;
    await services.mail.queue(tx, invitationMail(row, workspace.name, link), workspace.id);
    await recordAudit(services, tx, caller, { action: 'workspace.invitation_create', metadata: { email, role } });
    return { ...toInvitation(row, now), token, acceptPath: `/api/workspaces/invitations/${token}/accept` };
  });
}

export async function listInvitations({ db, clock }: Services, workspaceId: string): Promise<Invitation[]> {
  const all = db.read.selectFrom('invitations').selectAll().where('workspace_id', '=', workspaceId);
  return (await all.orderBy('id', 'desc').execute()).map((row) => toInvitation(row, clock.now()));
}

export function revokeInvitation(services: Services, caller: MemberCaller, id: string): Promise<void> {
  return services.db.write(async (tx) => {
    await lockWorkspaceAsMember(tx, caller);
    const own = tx.selectFrom('invitations').selectAll().where('workspace_id', '=', caller.workspaceId);
    const row = (await own.where('id', '=', id.toLowerCase()).executeTakeFirst()) ?? fail(404, 'Invitation not found');
    if (row.status === 'accepted') fail(409, 'The invitation was accepted. Remove the member instead.');
    if (row.status === 'revoked') return;
    await tx.updateTable('invitations').set({ status: 'revoked' }).where('id', '=', row.id).execute();
    await recordAudit(services, tx, caller, { action: 'workspace.invitation_revoke', metadata: { email: row.email } });
  });
}
