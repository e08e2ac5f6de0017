import { prepared } from '../../../platform/db/index.js';
import type { Services } from '../../feature.js';
import type { LockedTx } from '../../locked.js';
import { ensureFolder, pruneFolder } from './folder-rows.js';
import { filesTrashed } from './hooks.js';
import { splitKey } from './keys.js';
import type { FileRow } from './tables.js';

/** Hides files and frees their keys. */
export async function trashFiles(
  { clock, hooks }: Services,
  tx: LockedTx,
  bucketId: string,
  files: Pick<FileRow, 'id' | 'parent'>[],
): Promise<void> {
  if (files.length === 0) return;
  const fileIds = files.map((file) => file.id);
  await tx.updateTable('files').set({ trashed_at: clock.now() }).where('id', 'in', fileIds).execute();
  for (const parent of new Set(files.map((file) => file.parent))) await pruneFolder(tx, bucketId, parent);
  await hooks.fire(tx, filesTrashed, { fileIds });
}

/** Puts a file, trashed or not, at a key that is free. */
export async function placeFile(tx: LockedTx, file: FileRow, key: string, now: number): Promise<FileRow> {
  const change = { ...splitKey(key), trashed_at: null };
  await ensureFolder(tx, file.bucket_id, change.parent, now);
  await tx.updateTable('files').set(change).where('id', '=', file.id).execute();
  return { ...file, ...change };
}

const lastTrashed = prepared((db, { bucketId, key }: { bucketId: string; key: string }) =>
  db
    .selectFrom('files')
    .selectAll()
    .where('bucket_id', '=', bucketId)
    .where('key', '=', key)
    .where('trashed_at', 'is not', null)
    .orderBy('trashed_at', 'desc')
    .limit(1),
);

/** Brings back the file that last had a key which is now free, if the trash holds one. */
export async function restoreByKey(
  tx: LockedTx,
  bucketId: string,
  key: string,
  now: number,
): Promise<FileRow | undefined> {
  const [file] = await lastTrashed(tx, { bucketId, key });
  return file && placeFile(tx, file, key, now);
}
