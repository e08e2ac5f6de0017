import type { GrantableRole, Invitation } from '../../../../contract/members.js';
import { formatTimestamp } from '../../../../contract/time.js';
import type { MemberCaller } from '../../../http/caller.js';
import { fail } from '../../../http/errors.js';
import { day } from '../../../platform/clock.js';
import { hashToken, newToken } from '../../../platform/crypto/tokens.js';
import { newId } from '../../../platform/ids.js';
import type { Mail, MailState } from '../../../platform/mail/index.js';
import type { Services } from '../../feature.js';
import { recordAudit } from '../events/index.js';
import { findMember, findMemberByAddress, lockWorkspaceAsMember, requireOwnerForAdmins } from './members.js';
import { normalizeEmail } from './people.js';
import { claimSeat } from './seats.js';
import type { InvitationRow } from './tables.js';

const isOpen = (row: InvitationRow, now: number): boolean => row.status === 'pending' && row.expires_at > now;

const toInvitation = (row: InvitationRow, now: number, mail: MailState | undefined): Invitation => ({
  id: row.id,
  email: row.email,
  role: row.role,
  status: row.status === 'pending' && row.expires_at <= now ? 'expired' : row.status,
  expiresAt: formatTimestamp(row.expires_at),
  createdAt: formatTimestamp(row.created_at),
  invitedBy: row.invited_by,
  invitedByUserId: row.inviter_id,
  mail: mail ?? null,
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
    const earlier = await tx
      .selectFrom('invitations')
      .selectAll()
      .where('workspace_id', '=', workspace.id)
      .where('login', '=', normalizeEmail(email))
      .execute();
    // Claiming the seat revokes them.
    requireOwnerForAdmins(caller, ...earlier.filter((row) => isOpen(row, now)).map((row) => row.role));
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
      inviter_id: caller.userId,
      mail_job_id: null,
      created_at: now,
      expires_at: now + expiresInDays * day,
    };
    const link = `${services.settings.baseUrl}/invite/${token}`;
    row.mail_job_id = await services.mail.queue(tx, invitationMail(row, workspace.name, link), workspace.id);
    await tx.insertInto('invitations').values(row).execute();
    await recordAudit(services, tx, caller, { action: 'workspace.invitation_create', metadata: { email, role } });
    const mail = row.mail_job_id ? await services.mail.stateOf(tx, row.mail_job_id) : undefined;
    return { ...toInvitation(row, now, mail), token, acceptPath: `/api/workspaces/invitations/${token}/accept` };
  });
}

export async function listInvitations({ db, clock, mail }: Services, workspaceId: string): Promise<Invitation[]> {
  const all = db.read.selectFrom('invitations').selectAll().where('workspace_id', '=', workspaceId);
  const now = clock.now();
  const describe = async (row: InvitationRow) =>
    toInvitation(
      row,
      now,
      row.mail_job_id && isOpen(row, now) ? await mail.stateOf(db.read, row.mail_job_id) : undefined,
    );
  return Promise.all((await all.orderBy('id', 'desc').execute()).map(describe));
}

export function revokeInvitation(services: Services, caller: MemberCaller, id: string): Promise<void> {
  return services.db.write(async (tx) => {
    await lockWorkspaceAsMember(tx, caller);
    const own = tx.selectFrom('invitations').selectAll().where('workspace_id', '=', caller.workspaceId);
    const row = (await own.where('id', '=', id.toLowerCase()).executeTakeFirst()) ?? fail(404, 'Invitation not found');
    requireOwnerForAdmins(caller, row.role);
    if (row.status === 'accepted') fail(409, 'The invitation was accepted. Remove the member instead.');
    if (row.status === 'revoked') return;
    await tx.updateTable('invitations').set({ status: 'revoked' }).where('id', '=', row.id).execute();
    await recordAudit(services, tx, caller, { action: 'workspace.invitation_revoke', metadata: { email: row.email } });
  });
}
