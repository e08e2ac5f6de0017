import { minute } from '../../../platform/clock.js';
import { hashToken } from '../../../platform/crypto/tokens.js';
import { prepared } from '../../../platform/db/index.js';
import type { Services } from '../../feature.js';

const lastUseGrain = 5 * minute;

const byHash = prepared((db, { hash }: { hash: string }) =>
  db
    .selectFrom('api_keys')
    .innerJoin('workspaces', 'workspaces.id', 'api_keys.workspace_id')
    .select(['api_keys.id as key_id', 'scopes', 'last_used_at', 'expires_at', 'revoked_at'])
    .select(['workspaces.id', 'plan', 'billing_status', 'period_end', 'upload_limit_bytes', 'api_access_disabled'])
    .where('key_hash', '=', hash)
    .where('deleted_at', 'is', null),
);

/** A key with the subscription of its workspace. Never cached, so that a revocation holds on the next request. */
export async function findKey({ db, clock }: Services, key: string) {
  const [row] = await byHash(db.read, { hash: hashToken(key) });
  if (!row) return undefined;
  const { key_id, scopes, last_used_at, expires_at, revoked_at, ...workspace } = row;
  const isLive = revoked_at === null && (expires_at === null || expires_at > clock.now());
  return { id: key_id, scopes: scopes.split(' '), lastUsedAt: last_used_at, isLive, workspace };
}

/** A failure is only logged: a full disk must not stop the requests that would free it. */
export async function recordKeyUse(
  { db, clock, log }: Services,
  key: { id: string; lastUsedAt: number | null },
): Promise<void> {
  const now = clock.now();
  if (key.lastUsedAt !== null && now - key.lastUsedAt < lastUseGrain) return;
  await db
    .write((tx) => tx.updateTable('api_keys').set({ last_used_at: now }).where('id', '=', key.id).execute())
    .catch((error) => log.warn({ err: error }, "cannot note a key's use"));
}
