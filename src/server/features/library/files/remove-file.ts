import { fail } from '../../../http/errors.js';
import { recordAudit, type WorkspaceActor } from '../../core/events/index.js';
import { writeLocked } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';
import type { LockedTx } from '../../locked.js';
import { bucketSettingsOf, getBucket } from '../buckets/index.js';
import { pruneFolder } from './folder-rows.js';
import { findFileByKey } from './queries.js';
import type { FileRow } from './tables.js';
import { trashFiles } from './trash-rows.js';

/**
 * The one way that a single file is deleted: into the trash if the caller or the bucket says so, otherwise for good.
 * Its blobs go later, once nothing names them.
 */
export async function removeFile(
  services: Services,
  tx: LockedTx,
  by: WorkspaceActor,
  file: FileRow,
  { trash = false } = {},
): Promise<void> {
  const trashed =
    trash || bucketSettingsOf(await getBucket(tx, by.workspaceId, file.bucket_id)).trash_on_delete === true;
  if (trashed) await trashFiles(services, tx, file.bucket_id, [file]);
  else {
    await tx.deleteFrom('files').where('id', '=', file.id).execute();
    await pruneFolder(tx, file.bucket_id, file.parent);
  }
  const metadata = { bucketId: file.bucket_id, key: file.key, trashed };
  await recordAudit(services, tx, by, { action: 'bucket.object_delete', asset: file, metadata });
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
