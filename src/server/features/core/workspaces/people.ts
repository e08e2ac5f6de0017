import type { PersonCaller } from '../../../http/caller.js';
import { fail } from '../../../http/errors.js';
import type { Reader } from '../../../platform/db/index.js';
import type { Services } from '../../feature.js';

/** The form in which addresses are compared. */
export const normalizeEmail = (email: string): string => email.trim().normalize('NFC').toLowerCase();

/** Any workspace's admin can run an identity provider, so its word counts for nothing outside that workspace. */
export function requirePasswordSession(caller: PersonCaller): void {
  if (caller.ssoWorkspaceId === null) return;
  fail(403, {
    code: 'password_session_required',
    message: 'Single sign-on opens one workspace only. Sign in with a password to do this.',
  });
}

export async function hasTwoFactor(db: Reader, userId: string): Promise<boolean> {
  const row = await db
    .selectFrom('authenticators')
    .select('enabled_at')
    .where('user_id', '=', userId)
    .executeTakeFirst();
  return (row?.enabled_at ?? null) !== null;
}

/** A server that has stopped sending mail can confirm nothing, so it takes every address as given. */
export async function findUnconfirmed(
  { mail }: Services,
  db: Reader,
  userId: string,
): Promise<{ invitation_id: string | null } | undefined> {
  if (!mail.enabled) return undefined;
  return db
    .selectFrom('unconfirmed_addresses')
    .select('invitation_id')
    .where('user_id', '=', userId)
    .executeTakeFirst();
}

export const failUnconfirmed = (): never =>
  fail(403, {
    code: 'email_confirmation_required',
    message: 'Confirm your email address first, with the link that was mailed to it',
  });
