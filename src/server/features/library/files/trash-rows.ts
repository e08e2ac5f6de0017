import { prepared } from '../../../platform/db/index.js';
import type { Services } from '../../feature.js';
import type { LockedTx } from '../../locked.js';
import { type NamedFile, recordFileEvent } from './file-events.js';
import { pruneFolder } from './folder-rows.js';
import { placeFile } from './place-file.js';
import type { FileRow } from './tables.js';
import { logVersions, withoutVersionLog } from './version-log.js';

interface Trashing {
  /** An upload to the key brings the file back. Only for a plain delete, as a sync tool sends it. */
  isRevivable?: boolean;
  /** The deleted folder that the files went with. */
  folderId?: string | null;
}

/** Hides files of one bucket and frees their keys. Their schedules and places in collections wait with them. */
export async function trashFiles(
  services: Services,
  tx: LockedTx,
  files: (NamedFile & Pick<FileRow, 'parent'>)[],
  { isRevivable = false, folderId = null }: Trashing = {},
): Promise<void> {
  const bucketId = files[0]?.bucket_id;
  if (!bucketId) return;
  const keys = files.map((file) => file.key);
  const ids = files.map((file) => file.id);
  // Only the last file that left a key can be revived there.
  await tx
    .updateTable('files')
    .set({ is_revivable: 0 })
    .where('bucket_id', '=', bucketId)
    .where('key', 'in', keys)
    .where('trashed_at', 'is not', null)
    .where('is_revivable', '=', 1)
    .execute();
  await tx
    .updateTable('files')
    .set({ trashed_at: services.clock.now(), is_revivable: isRevivable ? 1 : 0, trashed_folder_id: folderId })
    .where('id', 'in', ids)
    .execute();
  await logVersions(services, tx, bucketId, keys, { isRevivable });
  for (const parent of new Set(files.map((file) => file.parent))) await pruneFolder(tx, bucketId, parent);
  for (const file of files) await recordFileEvent(services, tx, 'asset.deleted', file, { trashed: true });
}

const revivableAt = prepared((db, { bucketId, key }: { bucketId: string; key: string }) =>
  db
    .selectFrom('files')
    .selectAll()
    .where('bucket_id', '=', bucketId)
    .where('key', '=', key)
    .where('trashed_at', 'is not', null)
    .where('is_revivable', '=', 1),
);

/** Brings back the file that a plain delete took from a key which is now free, if the trash holds one. */
export async function reviveFile(
  services: Services,
  tx: LockedTx,
  bucketId: string,
  key: string,
): Promise<FileRow | undefined> {
  const [file] = await revivableAt(tx, { bucketId, key });
  // The write that revives it is the key's next version, and what the file held before is none.
  return file && withoutVersionLog(tx, () => placeFile(services, tx, file, key));
}
