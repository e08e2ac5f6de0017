import { hash, randomBytes, timingSafeEqual } from 'node:crypto';

export const newToken = (prefix = ''): string => prefix + randomBytes(32).toString('base64url');

/** Tokens are random and long, so a fast hash is enough to store them. */
export const hashToken = (token: string): string => hash('sha256', token);

export function equalInConstantTime(left: string, right: string): boolean {
  const a = Buffer.from(left);
  const b = Buffer.from(right);
  return a.length === b.length && timingSafeEqual(a, b);
}
