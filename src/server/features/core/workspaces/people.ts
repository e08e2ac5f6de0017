import type { PersonCaller } from '../../../http/caller.js';
import { fail } from '../../../http/errors.js';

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
