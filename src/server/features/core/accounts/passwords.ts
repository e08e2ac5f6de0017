import type { SignIn } from '../../../../contract/accounts.js';
import { formatTimestamp } from '../../../../contract/time.js';
import type { PersonCaller } from '../../../http/caller.js';
import { fail } from '../../../http/errors.js';
import { hour } from '../../../platform/clock.js';
import { hashPassword, verifyPassword } from '../../../platform/crypto/passwords.js';
import { hashToken, newToken } from '../../../platform/crypto/tokens.js';
import type { Reader, Tx } from '../../../platform/db/index.js';
import { Job } from '../../../platform/jobs/index.js';
import type { Services } from '../../feature.js';
import { normalizeEmail, requirePasswordSession } from '../workspaces/index.js';
import { markConfirmed } from './confirm-email.js';
import { type Device, endSessionsOf, startSession } from './sessions.js';
import type { UserRow } from './tables.js';
import { writeWithCode } from './two-factor/check-code.js';
import { findUserByAddress, getUser } from './users.js';

const resetMails = { name: 'reset-mails', limit: 5, window: hour };

/** The address is looked up in the background, so that not even the answer's timing tells who has an account. */
export const mailResetJob = new Job<{ email: string }>('accounts.mail_reset');

/** Also ends the account's sessions, but for `keptSessionId`, and its reset link. */
export async function storePassword(tx: Tx, userId: string, password_hash: string, keptSessionId = ''): Promise<void> {
  await tx.updateTable('users').set({ password_hash }).where('id', '=', userId).execute();
  await endSessionsOf(tx, userId, keptSessionId);
  await tx.deleteFrom('password_resets').where('user_id', '=', userId).execute();
}

/** For changes that a session left open on some computer must not be enough for. */
export async function requireOwnPassword({ db }: Services, caller: PersonCaller, password: string): Promise<UserRow> {
  requirePasswordSession(caller);
  const user = await getUser(db.read, caller.userId);
  return (await verifyPassword(user.password_hash, password)) ? user : fail(422, 'The current password is wrong');
}

export async function changePassword(
  services: Services,
  caller: PersonCaller,
  current: string,
  next: string,
): Promise<void> {
  const user = await requireOwnPassword(services, caller, current);
  const hash = await hashPassword(next);
  await services.db.write((tx) => storePassword(tx, user.id, hash, caller.sessionId));
}

/** It replaces any earlier link of the account. */
export async function createResetLink(
  { clock, settings }: Services,
  tx: Tx,
  user: UserRow,
  life: number,
): Promise<{ url: string; expiresAt: string }> {
  if (user.login === null) fail(409, 'Single sign-on made this account, so it has no password');
  const token = newToken();
  const reset = { token_hash: hashToken(token), expires_at: clock.now() + life };
  await tx
    .insertInto('password_resets')
    .values({ user_id: user.id, ...reset })
    .onConflict((conflict) => conflict.column('user_id').doUpdateSet(reset))
    .execute();
  return { url: `${settings.baseUrl}/reset-password#${token}`, expiresAt: formatTimestamp(reset.expires_at) };
}

export async function requestReset({ db, jobs, mail, limiter }: Services, email: string): Promise<void> {
  if (!mail.enabled) fail(503, 'This server sends no mail. Ask its operator for a reset link.');
  if (!(await limiter.hit(resetMails, normalizeEmail(email))).allowed) return;
  await db.write((tx) => jobs.enqueue(tx, mailResetJob, { email }));
}

export function mailReset(services: Services, email: string): Promise<void> {
  return services.db.write(async (tx) => {
    const user = await findUserByAddress(tx, email);
    if (!user) return;
    const { url } = await createResetLink(services, tx, user, hour);
    await services.mail.queue(tx, {
      to: user.email,
      subject: 'Reset your Holdfast password',
      text: `Choose a new password here:\n${url}\n\nThe link works once, for an hour. If you did not ask for it, ignore this mail.\n`,
    });
  });
}

/** An account with two-factor sign-in must show a code first. Until it does, the password and the link stay as they are. */
export async function resetPassword(
  services: Services,
  { token, password, code }: { token: string; password: string; code?: string | null | undefined },
  device: Device,
): Promise<SignIn> {
  const ownerOfLink = async (db: Reader) => {
    const reset = await db
      .selectFrom('password_resets')
      .select('user_id')
      .where('token_hash', '=', hashToken(token))
      .where('expires_at', '>', services.clock.now())
      .executeTakeFirst();
    return reset?.user_id ?? fail(410, 'The link has expired or was already used. Ask for a new one.');
  };
  const userId = await ownerOfLink(services.db.read);
  const hash = await hashPassword(password);
  return writeWithCode(services, { userId, code, status: 401 }, async (tx) => {
    // Read again under the account's lock: the link may have been used meanwhile.
    await ownerOfLink(tx);
    await storePassword(tx, userId, hash);
    await markConfirmed(tx, userId);
    return startSession(services, tx, await getUser(tx, userId), device);
  });
}
