import { fail } from '../../../http/errors.js';
import { hashToken } from '../../../platform/crypto/tokens.js';
import { prepared } from '../../../platform/db/index.js';
import { MiB } from '../../../platform/sizes.js';
import { LinkCache } from '../../core/link-changes/index.js';
import { perServer, type Services } from '../../feature.js';

const selectUnrevoked = prepared((db, { hash }: { hash: string }) =>
  db
    .selectFrom('signed_links')
    .select(['file_id', 'bucket_id', 'revision_number', 'current_only', 'expires_at'])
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

/** What stands between a visitor and the revision that a link asks for. */
export interface Guard {
  isPrivate: boolean;
  /** `history` is a `v` other than the current one; `hidden history` is that in a bucket with `hide_history`. */
  asksFor: 'current' | 'history' | 'hidden history';
}

/** Wait for the link feed's `whenCurrent` first, so that a revocation on any node holds from the next request. */
async function grantFor(services: Services, token: string, target: TokenTarget) {
  const grant = await grantsOf(services).get(hashToken(token));
  if (!grant || grant.expires_at <= services.clock.now()) return undefined;
  if (grant.file_id !== target.assetId && grant.bucket_id !== target.bucketId) return undefined;
  return grant.revision_number === null || grant.revision_number === target.version ? grant : undefined;
}

export const tokenGrantsAccess = async (services: Services, token: string, target: TokenTarget): Promise<boolean> =>
  (await grantFor(services, token, target)) !== undefined;

/** A hidden revision is refused in the same words as one that never was, so that counting `v` tells nothing. */
export async function requireAccess(
  services: Services,
  token: string | undefined,
  target: TokenTarget,
  { isPrivate, asksFor }: Guard,
): Promise<void> {
  const grant = token ? await grantFor(services, token, target) : undefined;
  if (isPrivate && !grant) fail(403, 'Forbidden');
  if (asksFor === 'current' || (grant && grant.revision_number !== null)) return;
  if (asksFor === 'hidden history' || grant?.current_only) fail(404, 'Revision not found');
}
