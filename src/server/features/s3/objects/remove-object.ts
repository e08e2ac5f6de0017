import type { BucketRow } from '../../library/buckets/index.js';
import { cancelWritesAt, findFileByKey, removeFile, unmarkFolder } from '../../library/files/index.js';
import type { LockedTx } from '../../locked.js';
import type { Call } from '../call.js';
import { type DeleteConditions, requireDeleteConditions } from './conditions.js';
import { findObject } from './find-object.js';
import { fileKeyOf, isMarkerKey } from './keys.js';
import { setPublicAcl } from './public-acl.js';

export interface Removal extends DeleteConditions {
  key: string;
}

/** A key that is already gone is a success, whatever the conditions. */
export async function removeObject(
  { services, by }: Call,
  tx: LockedTx,
  bucket: BucketRow,
  removal: Removal,
): Promise<void> {
  const object = await findObject(tx, bucket.id, removal.key);
  if (!object) return cancelWritesAt(tx, bucket.id, fileKeyOf(removal.key));
  requireDeleteConditions(object, removal);
  const file = await findFileByKey(tx, bucket.id, fileKeyOf(removal.key));
  if (file) await removeFile(services, tx, by, file);
  if (!isMarkerKey(removal.key)) return;
  await unmarkFolder(tx, bucket.id, removal.key);
  await setPublicAcl(tx, bucket.id, removal.key, object, false);
}
