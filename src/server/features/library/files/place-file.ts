import type { Reader } from '../../../platform/db/index.js';
import type { Services } from '../../feature.js';
import type { LockedTx } from '../../locked.js';
import { recordFileEvent } from './file-events.js';
import { ensureFolder, pruneFolder } from './folder-rows.js';
import { splitKey } from './keys.js';
import { isKeyAwaited, moveWrites } from './pending-writes.js';
import { findFileByKey } from './queries.js';
import type { FileRow } from './tables.js';
import { logVersions } from './version-log.js';

/** A key is taken by a file, or by an accepted upload that is about to become one. */
export async function isKeyTaken(db: Reader, bucketId: string, key: string): Promise<boolean> {
  return (await findFileByKey(db, bucketId, key)) !== undefined || isKeyAwaited(db, bucketId, key);
}

/** Moves a file, or takes it out of the trash, to a key that is free. The bucket must be of the same workspace. */
export async function placeFile(
  services: Services,
  tx: LockedTx,
  file: FileRow,
  key: string,
  bucketId = file.bucket_id,
): Promise<FileRow> {
  const change = {
    ...splitKey(key),
    bucket_id: bucketId,
    trashed_at: null,
    trashed_folder_id: null,
    is_revivable: 0 as const,
  };
  await ensureFolder(tx, bucketId, change.parent, services.clock.now());
  await tx.updateTable('files').set(change).where('id', '=', file.id).execute();
  const placed = { ...file, ...change };
  await logVersions(services, tx, bucketId, [key]);
  if (file.trashed_at !== null) {
    await recordFileEvent(services, tx, 'asset.restored', placed, {});
    return placed;
  }
  await pruneFolder(tx, file.bucket_id, file.parent);
  await logVersions(services, tx, file.bucket_id, [file.key]);
  await moveWrites(tx, file, placed);
  const before = { previousBucketId: file.bucket_id, previousKey: file.key };
  await recordFileEvent(services, tx, 'asset.moved', placed, before);
  return placed;
}
