import { fail } from '../../http/errors.js';
import { hashToken } from '../../platform/crypto/tokens.js';
import { prepared } from '../../platform/db/index.js';
import type { Services } from '../feature.js';
import type { ApiKeyRow } from './tables.js';

const byHash = prepared((db, { hash }: { hash: string }) =>
  db.selectFrom('api_keys').selectAll().where('key_hash', '=', hash),
);

/** Never cached, so that a revocation holds on the next request. */
export async function authenticateKey({ db, clock }: Services, key: string): Promise<ApiKeyRow> {
  const row = (await byHash(db.read, { hash: hashToken(key) }))[0] ?? fail(401, 'Invalid API key');
  const expired = row.expires_at !== null && row.expires_at <= clock.now();
  if (expired || row.revoked_at !== null) fail(401, 'API key expired or revoked');
  return row;
}
