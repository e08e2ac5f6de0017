import { Secret, TOTP } from 'otpauth';
import type { TwoFactorSetup } from '../../../../../contract/two-factor.js';

/** SHA-1, six digits and 30 seconds are the library's defaults, and the only choices that every app follows. */
export function newTotp(email: string, baseUrl: string): TwoFactorSetup {
  // The host tells two installs apart in the app.
  const totp = new TOTP({ issuer: `Holdfast ${new URL(baseUrl).hostname.replaceAll(':', '.')}`, label: email });
  return { secret: totp.secret.base32, uri: totp.toString() };
}

/** The 30-second step that a code belongs to, if that is the present one or a neighbour. */
export function stepOf(secret: string, token: string, timestamp: number): number | undefined {
  const delta = TOTP.validate({ secret: Secret.fromBase32(secret), token, timestamp, window: 1 });
  return delta === null ? undefined : TOTP.counter({ timestamp }) + delta;
}

/** A code without the spaces, hyphens, capitals and full-width digits that it may be typed or pasted with. */
export const normalizeCode = (code: string): string =>
  code
    .normalize('NFKC')
    .replace(/[\s\p{Dash}\p{Format}]/gu, '')
    .toLowerCase();
