import { LRUCache } from 'lru-cache';
import { rolePermissions } from '../../../../contract/access.js';
import { minute } from '../../../platform/clock.js';
import { prepared } from '../../../platform/db/index.js';
import { MiB } from '../../../platform/sizes.js';
import { perServer, type Services } from '../../feature.js';
import { cachedLookup } from '../cached-lookup.js';
import type { Call } from '../call.js';
import { refuse } from '../protocol/errors.js';
import type { S3Request } from '../protocol/request.js';
import { parseSignatureFields } from './parse-signature.js';
import { deriveSigningKey, requireSignedHeaders, type Signer, verifySignature } from './signature.js';
import { parseSignatureFieldsV2, usesVersion2, verifySignatureV2 } from './signature-v2.js';

const findKey = prepared((db, { accessKeyId }: { accessKeyId: string }) =>
  db
    .selectFrom('s3_keys')
    .innerJoin('workspaces', 'workspaces.id', 's3_keys.workspace_id')
    .leftJoin('members', (join) =>
      join.onRef('members.workspace_id', '=', 's3_keys.workspace_id').onRef('members.user_id', '=', 's3_keys.user_id'),
    )
    .selectAll('workspaces')
    .select(['s3_keys.id as key_id', 's3_keys.user_id', 'bucket_id', 'sealed_secret', 'is_read_only'])
    .select(['last_used_at', 'role'])
    .where('access_key_id', '=', accessKeyId)
    .where('revoked_at', 'is', null)
    .where('workspaces.deleted_at', 'is', null),
);

const lookUpKey = cachedLookup(
  async (db, accessKeyId, validity) => {
    const [row] = await findKey(db, { accessKeyId });
    // A new key raises no notice, so its absence is not kept.
    if (row) validity.dependOn(row.id);
    else validity.expireAt(0);
    return row;
  },
  { maxBytes: 4 * MiB, entryBytes: 2000 },
);

/** This saves arithmetic only, and says nothing of whether a key still holds. */
const signingKeys = new LRUCache<string, Buffer>({
  max: 1000,
  maxSize: 2 ** 20,
  sizeCalculation: (_, id) => id.length,
});

const usesBeingNoted = perServer(() => new Set<string>());

function recordKeyUse(services: Services, keyId: string, last_used_at: number): void {
  const noting = usesBeingNoted(services);
  if (noting.has(keyId)) return;
  noting.add(keyId);
  services.db
    .write((tx) => tx.updateTable('s3_keys').set({ last_used_at }).where('id', '=', keyId).execute())
    .catch((error) => services.log.warn({ err: error }, 'cannot note the use of an app key'))
    .finally(() => noting.delete(keyId));
}

export const isSigned = (request: S3Request): boolean =>
  Boolean(request.incoming.headers.authorization) ||
  ['X-Amz-Algorithm', 'X-Amz-Signature', 'AWSAccessKeyId'].some((name) => request.query.has(name));

/** For a signature in the headers or the URL. */
export async function authenticate(services: Services, request: S3Request): Promise<Call> {
  const { clock, secrets } = services;
  if (usesVersion2(request)) {
    const claim = parseSignatureFieldsV2(request, clock.now());
    const verify = (sealed: string) => verifySignatureV2(request, claim, secrets.decrypt(sealed));
    return authenticateWith(services, request, claim.accessKeyId, verify);
  }
  const claim = parseSignatureFields(request, clock.now());
  requireSignedHeaders(request, claim);
  return authenticateWith(services, request, claim.accessKeyId, (sealed) => {
    const cacheId = `${sealed}/${claim.scope}`;
    const known = signingKeys.get(cacheId);
    const key = known ?? deriveSigningKey(secrets.decrypt(sealed), claim.scope);
    const signer = verifySignature(request, claim, key);
    if (!known) signingKeys.set(cacheId, key);
    return signer;
  });
}

/** `verify` gets the key's encrypted secret, and throws unless that signed the request. */
export async function authenticateWith(
  services: Services,
  request: S3Request,
  accessKeyId: string,
  verify: (sealedSecret: string) => Signer,
): Promise<Call> {
  const row = /^[!-~]+$/.test(accessKeyId) ? await lookUpKey({ services, request }, accessKeyId) : undefined;
  if (!row) refuse('InvalidAccessKeyId');
  const signer = verify(row.sealed_secret);
  const now = services.clock.now();
  // A key without an owner belongs to the workspace, and acts as a member.
  const role = row.user_id === null ? 'member' : row.role;
  if (role === null) refuse('AccessDenied', "The key's owner is no longer a member of the workspace");
  if (now - (row.last_used_at ?? 0) >= minute) {
    recordKeyUse(services, row.key_id, now);
    // The row may be a cached one.
    row.last_used_at = now;
  }
  return {
    services,
    request,
    signer,
    workspace: row,
    by: { workspaceId: row.id, userId: row.user_id, keyId: row.key_id },
    appKey: {
      id: row.key_id,
      bucketId: row.bucket_id,
      mayWrite: row.is_read_only === 0 && rolePermissions[role].includes('assets:write'),
    },
  };
}
