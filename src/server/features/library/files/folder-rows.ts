import { insertRow, prepared, type Reader, type Tx } from '../../../platform/db/index.js';
import type { LockedTx } from '../../locked.js';
import { parentOf } from './keys.js';
import type { FolderRow } from './tables.js';

const selectFolder = prepared((db, { bucketId, path }: { bucketId: string; path: string }) =>
  db.selectFrom('folders').select('path').where('bucket_id', '=', bucketId).where('path', '=', path),
);

const deleteIfEmpty = prepared((db, { bucketId, path }: { bucketId: string; path: string }) =>
  db
    .deleteFrom('folders')
    .where('bucket_id', '=', bucketId)
    .where('path', '=', path)
    .where('is_explicit', '=', 0)
    .where(({ not, exists, selectFrom }) =>
      not(
        exists(
          selectFrom('files')
            .select('id')
            .where('bucket_id', '=', bucketId)
            .where('parent', '=', path)
            .where('trashed_at', 'is', null),
        ),
      ),
    )
    .where(({ not, exists, selectFrom }) =>
      not(
        exists(
          selectFrom('folders as child')
            .select('child.path')
            .where('child.bucket_id', '=', bucketId)
            .where('child.parent', '=', path),
        ),
      ),
    )
    .returning('path'),
);

const updateFolder = (tx: Tx, bucketId: string, path: string, change: Partial<FolderRow>) =>
  tx.updateTable('folders').set(change).where('bucket_id', '=', bucketId).where('path', '=', path).execute();

export async function folderExists(db: Reader, bucketId: string, path: string): Promise<boolean> {
  return (await selectFolder(db, { bucketId, path })).length > 0;
}

/** Every folder has a row, and so have all above it. */
export async function ensureFolder(tx: LockedTx, bucketId: string, folder: string, now: number): Promise<void> {
  for (let path = folder; path !== '' && !(await folderExists(tx, bucketId, path)); path = parentOf(path)) {
    await insertRow(tx, 'folders', {
      bucket_id: bucketId,
      path,
      parent: parentOf(path),
      is_explicit: 0,
      created_at: now,
    });
  }
}

/** Removes the folder, and those above it, for as long as they are empty and were never made on purpose. */
export async function pruneFolder(tx: LockedTx, bucketId: string, folder: string): Promise<void> {
  for (let path = folder; path !== ''; path = parentOf(path)) {
    if ((await deleteIfEmpty(tx, { bucketId, path })).length === 0) return;
  }
}

/** Makes a folder on purpose, so that it stays when empty. */
export async function markFolder(
  tx: LockedTx,
  bucketId: string,
  path: string,
  now: number,
  facts: Partial<Pick<FolderRow, 'attributes' | 'created_at'>> = {},
): Promise<void> {
  await ensureFolder(tx, bucketId, path, now);
  await updateFolder(tx, bucketId, path, { is_explicit: 1, ...facts });
}

/** From now on the folder lasts only as long as something is in it. */
export async function unmarkFolder(tx: LockedTx, bucketId: string, path: string): Promise<void> {
  await updateFolder(tx, bucketId, path, { is_explicit: 0, attributes: null });
  await pruneFolder(tx, bucketId, path);
}
