import { type BucketRow, bucketSettingsOf, getBucket } from '../../library/buckets/index.js';
import {
  cancelWritesAt,
  findFileByKey,
  latestVersion,
  logVersions,
  pendingWritesAt,
  removeFile,
  removeVersion,
  unmarkFolder,
  whyVersionIsNeeded,
} from '../../library/files/index.js';
import type { LockedTx } from '../../locked.js';
import type { Call } from '../call.js';
import { refuse } from '../protocol/errors.js';
import { followRename } from '../renames/follow.js';
import { followsRenames } from '../renames/steps.js';
import { parseAttributes } from './attributes.js';
import { type DeleteConditions, requireDeleteConditions } from './conditions.js';
import { findObject, findVersion } from './find-object.js';
import { canExist, fileKeyOf, isMarkerKey } from './keys.js';
import { s3TagsAt, swapTags } from './object-tags.js';
import { setPublicAcl } from './public-acl.js';
import { hasLog, requireVersionId } from './versions.js';

export interface ObjectToDelete extends DeleteConditions {
  key: string;
  versionId: string | undefined;
}

/** The version that a delete removed, or the delete marker that it added. */
export interface DeleteResult {
  versionId: string | undefined;
  isDeleteMarker: boolean;
}

/** A key or version that is already gone is a success, whatever the conditions. */
export async function removeObject(
  call: Call,
  tx: LockedTx,
  { id }: BucketRow,
  removal: ObjectToDelete,
): Promise<DeleteResult> {
  const { key, versionId } = removal;
  if (versionId !== undefined) requireVersionId('versionId', versionId);
  const bucket = await getBucket(tx, call.by.workspaceId, id);
  if (!canExist(key)) return { versionId, isDeleteMarker: false };
  if (!hasLog(bucket, key)) {
    if ((versionId ?? 'null') === 'null') await removeCurrent(call, tx, bucket, removal);
    return { versionId, isDeleteMarker: false };
  }
  if (versionId !== undefined) return { versionId, isDeleteMarker: await removeNamed(call, tx, bucket, removal) };
  if (!(await removeCurrent(call, tx, bucket, removal)))
    await logVersions(call.services, tx, id, [key], { stacks: true });
  return { versionId: (await latestVersion(tx, id, key))?.version_id, isDeleteMarker: true };
}

/** False if the key holds nothing. */
async function removeCurrent(call: Call, tx: LockedTx, bucket: BucketRow, removal: ObjectToDelete): Promise<boolean> {
  const { services, by } = call;
  const { key } = removal;
  const object = await findObject(tx, bucket.id, key);
  if (!object) {
    await cancelWritesAt(tx, bucket.id, fileKeyOf(key));
    return false;
  }
  requireDeleteConditions(object, removal);
  const file = await findFileByKey(tx, bucket.id, fileKeyOf(key));
  const hasMoved = file && followsRenames(bucket, key) && (await followRename(call, tx, bucket, file));
  if (file && !hasMoved) await removeFile(services, tx, by, file);
  if (isMarkerKey(key)) {
    await unmarkFolder(tx, bucket.id, key);
    await setPublicAcl(tx, bucket.id, key, object, false);
  }
  return true;
}

/** True if the version was a delete marker. */
async function removeNamed(
  { services, by }: Call,
  tx: LockedTx,
  bucket: BucketRow,
  removal: ObjectToDelete,
): Promise<boolean> {
  const { key, versionId } = removal;
  const found = await findVersion(tx, bucket.id, key, versionId);
  if (!found) return false;
  const { version, object } = found;
  if (object) requireDeleteConditions(object, removal);
  if (object && bucketSettingsOf(bucket).protected)
    refuse('AccessDenied', 'The bucket is protected, so no key may delete a version');
  const need = await whyVersionIsNeeded(services, tx, version);
  if (need) refuse('AccessDenied', `The version cannot be deleted: ${need}`);
  const isLatest = (await latestVersion(tx, bucket.id, key))?.version_id === version.version_id;
  // The key may change files, which would lose an accepted upload or put it behind another file's link.
  if (isLatest && (await pendingWritesAt(tx, bucket.id, key)).some((write) => write.expires_at === null))
    refuse('OperationAborted', 'An upload to the key is being committed. Try again');

  const earlierTags = await s3TagsAt(tx, bucket.id, key);
  await removeVersion(services, tx, by, bucket, version);
  // The version that is the latest now brings its tags back to the file.
  const current = await findObject(tx, bucket.id, key);
  const file = current && (await findFileByKey(tx, bucket.id, key));
  if (file) await swapTags(tx, file, earlierTags.get(file.id), parseAttributes(current.attributes).tags);
  return object === undefined;
}
