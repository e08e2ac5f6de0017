import { LRUCache } from 'lru-cache';
import { rolePermissions } from '../../../../contract/access.js';
import { minute } from '../../../platform/clock.js';
import { prepared } from '../../../platform/db/index.js';
import { perServer, type Services } from '../../feature.js';
import type { Call } from '../call.js';
import { refuse } from '../protocol/errors.js';
import type { S3Request } from '../protocol/request.js';
import { parseSignatureFields } from './parse-signature.js';
import { deriveSigningKey, requireSignedHeaders, verifySignature } from './signature.js';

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

/** This saves arithmetic only. Whether a key still holds is read anew for every request. */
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

export async function authenticate(services: Services, request: S3Request): Promise<Call> {
  const now = services.clock.now();
  const claim = parseSignatureFields(request, now);
  requireSignedHeaders(request, claim);
  const [row] = /^\w+$/.test(claim.accessKeyId) ? await findKey(services.db.read, claim) : [];
  if (!row) refuse('InvalidAccessKeyId');

  const cacheId = `${row.sealed_secret}/${claim.scope}`;
  const known = signingKeys.get(cacheId);
  const key = known ?? deriveSigningKey(services.secrets.decrypt(row.sealed_secret), claim.scope);
  const signer = verifySignature(request, claim, key);
  if (!known) signingKeys.set(cacheId, key);

  if (row.role === null) refuse('AccessDenied', "The key's owner is no longer a member of the workspace");
  if (now - (row.last_used_at ?? 0) >= minute) recordKeyUse(services, row.key_id, now);
  return {
    services,
    request,
    signer,
    workspace: row,
    by: { workspaceId: row.id, userId: row.user_id, keyId: null },
    appKey: {
      id: row.key_id,
      bucketId: row.bucket_id,
      mayWrite: row.is_read_only === 0 && rolePermissions[row.role].includes('assets:write'),
    },
  };
}
