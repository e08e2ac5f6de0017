import { hashToken } from '../../../platform/crypto/tokens.js';
import { prepared } from '../../../platform/db/index.js';
import type { Services } from '../../feature.js';

const selectActive = prepared((db, { hash, now }: { hash: string; now: number }) =>
  db
    .selectFrom('signed_links')
    .select(['file_id', 'bucket_id', 'revision_number'])
    .where('token_hash', '=', hash)
    .where('revoked_at', 'is', null)
    .where('expires_at', '>', now),
);

export interface TokenTarget {
  assetId: string;
  bucketId: string;
  /** The link's `v`. */
  version: number | undefined;
}

/** Asks the database every time, so that a revocation holds on the next request, on every node. */
export async function tokenGrantsAccess({ db, clock }: Services, token: string, target: TokenTarget): Promise<boolean> {
  const [grant] = await selectActive(db.read, { hash: hashToken(token), now: clock.now() });
  if (!grant || (grant.file_id !== target.assetId && grant.bucket_id !== target.bucketId)) return false;
  return grant.revision_number === null || grant.revision_number === target.version;
}
