import type { StagedBlob } from '../../../platform/blobs/index.js';
import { writeLocked } from '../../core/workspaces/index.js';
import type { BucketRow } from '../../library/buckets/index.js';
import {
  type Committed,
  commitRevision,
  findFileByKey,
  markFolder,
  prepareRevision,
  splitKey,
  withPendingWrite,
} from '../../library/files/index.js';
import type { LockedTx } from '../../locked.js';
import type { Call } from '../call.js';
import type { S3Bucket } from '../config/bucket-config.js';
import { expirationHeader } from '../lifecycle/expiry.js';
import { followsRenames, noteWrite } from '../renames/steps.js';
import { parseAttributes } from './attributes.js';
import { requireWriteConditions } from './conditions.js';
import { fileKeyOf, isMarkerKey } from './keys.js';
import { s3TagsAt, swapTags } from './object-tags.js';
import type { ObjectWrite } from './object-write.js';
import { setPublicAcl } from './public-acl.js';
import { versionHeader } from './versions.js';

/**
 * Readies bytes to become the current revision at the request's key. The step that it returns commits them,
 * inside the caller's transaction.
 */
export async function prepareObject(
  call: Call,
  bucket: BucketRow,
  blob: StagedBlob,
  { isPublic, copyOf, ...attributes }: ObjectWrite,
  pendingId?: string,
): Promise<(tx: LockedTx) => Promise<Committed>> {
  const { services, request, by } = call;
  const key = fileKeyOf(request.key);
  const declaredType = attributes.headers['content-type'] ?? 'application/octet-stream';
  const encoding = attributes.headers['content-encoding'];
  const { parent: path, name: filename } = splitKey(key);
  const prepared = await prepareRevision(services, by, { bucket, blob, filename, path, declaredType, encoding });
  return async (tx) => {
    await requireWriteConditions(tx, bucket.id, request);
    const earlierTags = await s3TagsAt(tx, bucket.id, key);
    const isFollowed = followsRenames(bucket, request.key);
    const before = isFollowed ? await findFileByKey(tx, bucket.id, key) : undefined;
    const committed = await commitRevision(services, tx, by, prepared, {
      target: { key },
      action: 'asset.object_version_create',
      attributes: JSON.stringify(attributes),
      pendingId,
    });
    if (isMarkerKey(request.key)) {
      await markFolder(tx, bucket.id, request.key, committed.file.updated_at);
      committed.versionId = undefined;
    }
    const { file, revision, versionId: version_id } = committed;
    // A write that a later one has overtaken decides nothing about the object as it is now.
    if (file.current_number !== revision.number) return committed;
    await swapTags(tx, file, earlierTags.get(file.id), attributes.tags);
    if (isPublic) await setPublicAcl(tx, bucket.id, request.key, { revision_id: revision.id, version_id }, true);
    if (isFollowed) await noteWrite(call, tx, committed, { before, copyOf });
    return committed;
  };
}

/** Keeps the request's place among the writes to its key while `write` runs. A conditional one has none until it commits. */
export function inOrder<Result>(
  { services, request, by }: Call,
  bucket: BucketRow,
  size: number,
  write: (pendingId?: string) => Promise<Result>,
  operationId?: string,
): Promise<Result> {
  if (request.header('if-match') || request.header('if-none-match')) return write();
  const key = fileKeyOf(request.key);
  return withPendingWrite(
    services,
    { workspaceId: by.workspaceId, bucketId: bucket.id, key, size, operationId },
    write,
  );
}

export function commitObject(call: Call, bucket: BucketRow, blob: StagedBlob, write: ObjectWrite): Promise<Committed> {
  return inOrder(call, bucket, blob.size, async (pendingId) =>
    writeLocked(call.services.db, call.by.workspaceId, await prepareObject(call, bucket, blob, write, pendingId)),
  );
}

/** What the answer to any write says of the object that it made. A suspended bucket's version `null` goes unnamed. */
export function writtenHeaders(bucket: S3Bucket, { file, revision, versionId }: Committed): string[] {
  const headers = versionHeader(versionId === 'null' ? undefined : versionId);
  if (!bucket.config.lifecycle) return headers;
  const tags = parseAttributes(revision.attributes).tags ?? [];
  return [
    ...headers,
    ...expirationHeader(bucket, { key: file.key, size: revision.byte_size, tags, modifiedAt: file.updated_at }),
  ];
}
