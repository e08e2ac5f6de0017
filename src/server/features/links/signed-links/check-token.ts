import { hashToken } from '../../../platform/crypto/tokens.js';
import { prepared } from '../../../platform/db/index.js';
import { MiB } from '../../../platform/sizes.js';
import { LinkCache } from '../../core/link-changes/index.js';
import { perServer, type Services } from '../../feature.js';

const selectUnrevoked = prepared((db, { hash }: { hash: string }) =>
  db
    .selectFrom('signed_links')
    .select(['file_id', 'bucket_id', 'revision_number', 'expires_at'])
    .where('token_hash', '=', hash)
    .where('revoked_at', 'is', null),
);

/** By the token's hash. */
const grantsOf = perServer(
  (services) =>
    new LinkCache(
      services,
      async (hash, validity) => {
        const [grant] = await selectUnrevoked(services.db.read, { hash });
        if (grant) validity.dependOn((grant.file_id ?? grant.bucket_id) as string);
        else validity.expireAt(0);
        return grant;
      },
      { maxBytes: 8 * MiB, entryBytes: 300 },
    ),
);

export interface TokenTarget {
  assetId: string;
  bucketId: string;
  /** The link's `v`. */
  version: number | undefined;
}

/** Wait for the link feed's `whenCurrent` first, so that a revocation on any node holds from the next request. */
export async function tokenGrantsAccess(services: Services, token: string, target: TokenTarget): Promise<boolean> {
  const grant = await grantsOf(services).get(hashToken(token));
  if (!grant || grant.expires_at <= services.clock.now()) return false;
  if (grant.file_id !== target.assetId && grant.bucket_id !== target.bucketId) return false;
  return grant.revision_number === null || grant.revision_number === target.version;
}
