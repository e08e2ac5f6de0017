import { insertRow } from '../../../platform/db/index.js';
import { newId, newUnguessableId } from '../../../platform/ids.js';
import type { LockedTx } from '../../locked.js';
import { type BucketRow, bucketSettingsOf } from '../buckets/index.js';
import { ensureFolder } from './folder-rows.js';
import { splitKey } from './keys.js';
import { makeCurrent } from './make-current.js';
import { overtake, writesAhead } from './pending-writes.js';
import type { FileRow } from './tables.js';

interface Write {
  bucket: BucketRow;
  key: string;
  /** The file at the key, if there is one. */
  earlier: FileRow | undefined;
  /** Its place among the key's pending writes, if it had one. */
  place: number | undefined;
  withheld: boolean;
  now: number;
}

/**
 * Numbers a new revision and, unless it is withheld, points its file at it. Writes that were accepted earlier and
 * are still pending get the numbers below, so that revision numbers follow the order of acceptance.
 */
export async function takeNextNumber(
  tx: LockedTx,
  { bucket, key, earlier, place, withheld, now }: Write,
): Promise<{ file: FileRow; number: number }> {
  if (earlier && withheld) {
    const last_number = earlier.last_number + 1;
    await tx.updateTable('files').set({ last_number }).where('id', '=', earlier.id).execute();
    return { file: { ...earlier, last_number }, number: last_number };
  }
  const ahead = await writesAhead(tx, { bucket_id: bucket.id, key }, place);
  const last = earlier?.last_number ?? 0;
  const number = last + ahead.length + 1;
  const file = earlier ? await makeCurrent(tx, earlier, number, now) : await createFile(tx, bucket, key, number, now);
  await overtake(tx, ahead, file.id, last);
  return { file, number };
}

async function createFile(tx: LockedTx, bucket: BucketRow, key: string, number: number, now: number): Promise<FileRow> {
  const file: FileRow = {
    id: newUnguessableId(),
    listing_id: newId(),
    workspace_id: bucket.workspace_id,
    bucket_id: bucket.id,
    ...splitKey(key),
    visibility: bucketSettingsOf(bucket).default_public ? 'public' : 'inherit',
    current_number: number,
    fallback_number: null,
    last_number: number,
    focal_x: null,
    focal_y: null,
    created_at: now,
    updated_at: now,
    validator_at: now,
    trashed_at: null,
    trashed_folder_id: null,
    is_revivable: 0,
  };
  await ensureFolder(tx, bucket.id, file.parent, now);
  await insertRow(tx, 'files', file);
  return file;
}
