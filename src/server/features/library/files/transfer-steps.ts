import { ApiError, fail } from '../../../http/errors.js';
import { type Reader, startsWith } from '../../../platform/db/index.js';
import { requireStorage } from '../../core/plans/index.js';
import { writeLocked } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';
import type { LockedTx } from '../../locked.js';
import { type BucketRow, findBucket } from '../buckets/index.js';
import { markFolder } from './folder-rows.js';
import { moveMarks, replacePathPrefix, type Step } from './folder-steps.js';
import type { FolderTaskRow, Transfer } from './tables.js';
import { makeCopy, moveToBucket, requireAdmitted, requireFreeKey } from './transfer-file.js';

/** Each file takes a dozen statements or more, so a step is smaller than that of a plain move. */
const stepSize = 25;

export const transferOf = ({ transfer }: Partial<Pick<FolderTaskRow, 'transfer'>>): Transfer | undefined =>
  transfer ? JSON.parse(transfer) : undefined;

const filesAfter = (db: Reader, bucketId: string, folder: string, key: string) =>
  db
    .selectFrom('files')
    .selectAll()
    .where('bucket_id', '=', bucketId)
    .where('key', '>', key)
    .where('key', '<', `${folder.slice(0, -1)}0`) // '0' follows '/'.
    .where('trashed_at', 'is', null)
    .orderBy('key');

interface Plan {
  action: Transfer['action'];
  source: BucketRow;
  bucket: BucketRow;
  from: string;
  to: string;
}

/** Asked beforehand, so that a folder is refused whole, by the name of a file. Resolves with the number of files. */
export async function requireTransferable(
  services: Services,
  { action, source, bucket, from, to }: Plan,
): Promise<number> {
  const { db } = services;
  let count = 0;
  let bytes = 0;
  const pageAfter = (key: string) => db.report(filesAfter(db.read, source.id, from, key).limit(200));
  for (let files = await pageAfter(from); files.length > 0; files = await pageAfter(files.at(-1)?.key as string)) {
    for (const file of files) {
      const destination = { source, bucket, key: to + file.key.slice(from.length) };
      try {
        await requireAdmitted(db.read, file, destination, action);
        await requireFreeKey(db.read, destination);
      } catch (error) {
        if (!(error instanceof ApiError)) throw error;
        const message = `${file.key}: ${error.message}`;
        fail(error.status, error.code ? { code: error.code, message } : message);
      }
      count++;
      bytes += file.current_size;
    }
  }
  if (action === 'copy') {
    await writeLocked(db, bucket.workspace_id, async (_tx, workspace) => requireStorage(services, workspace, bytes));
  }
  return count;
}

/** Does a bounded part of a copy, or of a move to another bucket: first the files, then the empty folders. */
export async function stepTransfer(
  services: Services,
  tx: LockedTx,
  task: FolderTaskRow,
  transfer: Transfer,
): Promise<Step> {
  const { from_path: from, after_key } = task;
  const to = task.to_path as string;
  const source = await findBucket(tx, task.bucket_id);
  const bucket = await findBucket(tx, transfer.bucketId);
  if (!source || !bucket) return { files: 0, rest: undefined };

  const listed = await filesAfter(tx, source.id, from, after_key).limit(stepSize).execute();
  const carry = transfer.action === 'move' ? moveToBucket : makeCopy;
  let files = 0;
  for (const file of listed) {
    try {
      await carry(services, tx, transfer.by, file, { source, bucket, key: to + file.key.slice(from.length) });
      files++;
    } catch (error) {
      // Something changed since the folder was checked. A refusal comes before any write, and the file stays behind.
      if (!(error instanceof ApiError)) throw error;
    }
  }
  const hasMore =
    listed.length === stepSize ||
    (transfer.action === 'move'
      ? await moveMarks(services, tx, task, null, bucket.id)
      : await copyMarks(services, tx, task, bucket.id));
  return { files, rest: hasMore ? { ...task, after_key: listed.at(-1)?.key ?? after_key } : undefined };
}

/** Copies folders that were made on purpose. True if there may be more. */
async function copyMarks({ clock }: Services, tx: LockedTx, task: FolderTaskRow, bucketId: string): Promise<boolean> {
  const path = replacePathPrefix('folders.path', task.from_path, task.to_path as string);
  const copied = tx
    .selectFrom('folders as copy')
    .select('copy.path')
    .where('copy.bucket_id', '=', bucketId)
    .where('copy.path', '=', path)
    .where('copy.is_explicit', '=', 1);
  const missing = await tx
    .selectFrom('folders')
    .select([path.as('copy_path'), 'attributes'])
    .where('bucket_id', '=', task.bucket_id)
    .where(startsWith('folders.path', task.from_path))
    .where('is_explicit', '=', 1)
    .where(({ not, exists }) => not(exists(copied)))
    .where(path, '!=', '')
    .limit(stepSize)
    .execute();
  for (const { copy_path, attributes } of missing)
    await markFolder(tx, bucketId, copy_path, clock.now(), { attributes });
  return missing.length === stepSize;
}
