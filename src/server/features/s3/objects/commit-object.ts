import type { StagedBlob } from '../../../platform/blobs/index.js';
import { writeLocked } from '../../core/workspaces/index.js';
import type { BucketRow } from '../../library/buckets/index.js';
import { type Committed, commitRevision, markFolder, prepareRevision, splitKey } from '../../library/files/index.js';
import type { LockedTx } from '../../locked.js';
import type { Call } from '../call.js';
import type { Attributes } from './attributes.js';
import { requireWriteConditions } from './conditions.js';
import { fileKeyOf, isMarkerKey } from './keys.js';

/**
 * Readies bytes to become the current revision at the request's key. The step that it returns commits them,
 * inside the caller's transaction.
 */
export async function prepareObject(
  { services, request, by }: Call,
  bucket: BucketRow,
  blob: StagedBlob,
  attributes: Attributes,
): Promise<(tx: LockedTx) => Promise<Committed>> {
  const key = fileKeyOf(request.key);
  const declaredType = attributes.headers['content-type'] ?? 'application/octet-stream';
  const encoding = attributes.headers['content-encoding'];
  const { parent: path, name: filename } = splitKey(key);
  const prepared = await prepareRevision(services, by, { bucket, blob, filename, path, declaredType, encoding });
  return async (tx) => {
    await requireWriteConditions(tx, bucket.id, request);
    const committed = await commitRevision(services, tx, by, prepared, {
      target: { key },
      action: 'asset.object_version_create',
      attributes: JSON.stringify(attributes),
    });
    if (isMarkerKey(request.key)) await markFolder(tx, bucket.id, request.key, committed.file.updated_at);
    return committed;
  };
}

export async function commitObject(
  call: Call,
  bucket: BucketRow,
  blob: StagedBlob,
  attributes: Attributes,
): Promise<Committed> {
  return writeLocked(call.services.db, call.by.workspaceId, await prepareObject(call, bucket, blob, attributes));
}
