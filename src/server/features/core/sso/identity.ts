import { domainToASCII } from 'node:url';
import { email as emailSchema } from '../../../../contract/accounts.js';
import { fail } from '../../../http/errors.js';
import { normalizeEmail } from '../workspaces/index.js';
import type { Claims } from './provider.js';
import type { SsoRow } from './tables.js';

export interface Identity {
  issuer: string;
  subject: string;
  email: string;
  name: string | undefined;
}

const unstorable = /[\p{Control}\p{Surrogate}]/u;

/** Some providers send booleans as text. */
const isTrue = (claim: unknown): boolean => /^(true|1)$/i.test(String(claim));

const googleIssuer = 'https://accounts.google.com';

const isAuthentik = ({ iss }: Claims): boolean => iss.includes('/application/o/');
const authentikAdvice =
  '. Authentik says so of everyone, until an admin replaces its `email` scope mapping with one that sets `email_verified`';

/** Anyone can make a personal Google account on a work address, and keep it after leaving. Only `hd` proves membership. */
function requireGoogleDomain(row: SsoRow, { hd }: Claims, email: string): void {
  if (/@(gmail|googlemail)\.com$/i.test(email)) return;
  if (typeof hd !== 'string') fail(403, `${email} is a personal Google account, not one that its organisation manages`);
  if (!row.email_domains.split(' ').includes(domainToASCII(hd)))
    fail(403, `The Google account ${email} belongs to ${hd}, which is not a domain that this workspace accepts`);
}

/** Refuses anyone without a verified address on one of the configured domains. */
export function identityOf(row: SsoRow, claims: Claims): Identity {
  const email = emailSchema.safeParse(claims.email).data ?? fail(403, 'The identity provider sent no email address');
  if (claims.sub.length > 255 || unstorable.test(claims.sub + email))
    fail(502, 'The identity provider sent an identity that cannot be stored');
  // Microsoft Entra never sends `email_verified`.
  if (!isTrue(claims.email_verified ?? claims.xms_edov ?? row.trust_email)) {
    fail(
      403,
      `The identity provider has not verified the address ${email}${isAuthentik(claims) ? authentikAdvice : ''}`,
    );
  }
  const domain = email.slice(email.indexOf('@') + 1);
  if (/[/\\?#%]/.test(domain) || !row.email_domains.split(' ').includes(domainToASCII(domain))) {
    fail(403, `The address ${email} is not on a domain that this workspace accepts`);
  }
  if (claims.iss === googleIssuer) requireGoogleDomain(row, claims, email);
  const name = typeof claims.name === 'string' ? claims.name.trim().slice(0, 200) : '';
  return {
    issuer: claims.iss,
    subject: claims.sub,
    email: normalizeEmail(email),
    name: name && !unstorable.test(name) ? name : undefined,
  };
}
