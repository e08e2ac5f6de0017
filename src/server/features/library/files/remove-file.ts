import { fail } from '../../../http/errors.js';
import { recordAudit, type WorkspaceActor } from '../../core/events/index.js';
import { writeLocked } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';
import type { LockedTx } from '../../locked.js';
import { getBucket, trashesOnDelete } from '../buckets/index.js';
import { recordDeletions } from './file-events.js';
import { pruneFolder } from './folder-rows.js';
import { cancelWritesAt } from './pending-writes.js';
import { findFileByKey, getFile } from './queries.js';
import type { FileRow } from './tables.js';
import { trashFiles } from './trash-rows.js';
import { dropNullVersion, holdsVersions, logVersions } from './version-log.js';

/**
 * The one way that a single file is deleted. With `trash` it goes there on purpose. Without, it is a plain delete: for
 * good, unless the file holds S3 versions or the bucket sends every delete to the trash, from where an upload to its
 * key then revives it.
 */
export async function removeFile(
  services: Services,
  tx: LockedTx,
  by: WorkspaceActor,
  file: FileRow,
  { trash = false } = {},
): Promise<void> {
  await cancelWritesAt(tx, file.bucket_id, file.key);
  await discardFile(services, tx, by, file, { trash, isRevivable: !trash });
}

/** Leaves alone the uploads that are bound for the file's key. Its blobs go later, once nothing names them. */
export async function discardFile(
  services: Services,
  tx: LockedTx,
  by: WorkspaceActor,
  file: FileRow,
  { trash = false, isRevivable = false } = {},
): Promise<void> {
  const bucket = await getBucket(tx, by.workspaceId, file.bucket_id);
  if (bucket.versioning) await dropNullVersion(tx, bucket.id, file.key);
  const trashed = trash || trashesOnDelete(bucket) || (await holdsVersions(tx, file.id));
  if (trashed) await trashFiles(services, tx, [file], { isRevivable });
  else {
    await eraseFile(services, tx, file);
    if (bucket.versioning) await logVersions(services, tx, bucket.id, [file.key]);
  }
  const metadata = { bucketId: file.bucket_id, key: file.key, trashed };
  await recordAudit(services, tx, by, { action: 'bucket.object_delete', asset: file, metadata });
}

/** Deletes a file for good, from its key or from the trash. */
export async function eraseFile(services: Services, tx: LockedTx, file: FileRow): Promise<void> {
  await tx.deleteFrom('files').where('id', '=', file.id).execute();
  if (file.trashed_at === null) await pruneFolder(tx, file.bucket_id, file.parent);
  await recordDeletions(services, tx, [file]);
}

export function trashFileById(services: Services, by: WorkspaceActor, assetId: string): Promise<void> {
  return writeLocked(services.db, by.workspaceId, async (tx) =>
    removeFile(services, tx, by, await getFile(tx, by.workspaceId, assetId, 'Not found'), { trash: true }),
  );
}

export function deleteFileByKey(
  services: Services,
  by: WorkspaceActor,
  bucketId: string,
  { key, trash }: { key: string; trash: boolean },
): Promise<void> {
  return writeLocked(services.db, by.workspaceId, async (tx) => {
    const bucket = await getBucket(tx, by.workspaceId, bucketId);
    await removeFile(services, tx, by, (await findFileByKey(tx, bucket.id, key)) ?? fail(404, 'Not found'), { trash });
  });
}
