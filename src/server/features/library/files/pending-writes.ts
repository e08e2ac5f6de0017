import { sql } from 'kysely';
import { hour, minute } from '../../../platform/clock.js';
import { insertRow, prepared, prune, type Reader, startsWith, type Tx } from '../../../platform/db/index.js';
import { newId } from '../../../platform/ids.js';
import type { Chore } from '../../../platform/jobs/index.js';
import { writeLocked } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';
import type { LockedTx } from '../../locked.js';
import type { FileRow, PendingWriteRow } from './tables.js';

/** Bytes up to this size are ready to commit in less time than it takes to record their place. */
const quickBytes = 1024 * 1024;

/** A request that has kept its place this long is taken to have died with its server. */
const requestLife = 30 * minute;

const atKey = prepared((db, { bucketId, key }: { bucketId: string; key: string }) =>
  db.selectFrom('pending_writes').selectAll().where('bucket_id', '=', bucketId).where('key', '=', key).orderBy('place'),
);

const deleteAtKey = prepared((db, { bucketId, key }: { bucketId: string; key: string }) =>
  db.deleteFrom('pending_writes').where('bucket_id', '=', bucketId).where('key', '=', key),
);

/** In the order in which they were accepted. */
export const pendingWritesAt = (db: Reader, bucketId: string, key: string): Promise<PendingWriteRow[]> =>
  atKey(db, { bucketId, key });

export const pendingWritesUnder = (db: Reader, bucketId: string, folder: string): Promise<PendingWriteRow[]> =>
  db
    .selectFrom('pending_writes')
    .selectAll()
    .where('bucket_id', '=', bucketId)
    .where(startsWith('key', folder))
    .execute();

export const findPendingWrite = (db: Reader, id: string): Promise<PendingWriteRow | undefined> =>
  db.selectFrom('pending_writes').selectAll().where('id', '=', id).executeTakeFirst();

/** Whether an upload that was answered as accepted has yet to land at a key. */
export async function isKeyAwaited(db: Reader, bucketId: string, key: string): Promise<boolean> {
  return (await pendingWritesAt(db, bucketId, key)).some((write) => write.expires_at === null && write.number === null);
}

/** Gives a write the last place at its key. Pass its id to `commitRevision`, or drop it if the write is refused. */
export async function addPendingWrite(
  tx: LockedTx,
  write: Pick<PendingWriteRow, 'id' | 'bucket_id' | 'key' | 'visibility' | 'expires_at'>,
): Promise<void> {
  const last = (await pendingWritesAt(tx, write.bucket_id, write.key)).at(-1);
  await insertRow(tx, 'pending_writes', { ...write, place: (last?.place ?? 0) + 1 });
}

export async function dropPendingWrite(tx: Tx, id: string): Promise<void> {
  await tx.deleteFrom('pending_writes').where('id', '=', id).execute();
}

/** For the attempt that commits. The others at its operation can only fail now, and must not keep a revision number. */
export async function dropOtherAttempts(tx: LockedTx, operationId: string, pendingId = ''): Promise<void> {
  await tx
    .deleteFrom('pending_writes')
    .where(startsWith('id', `${operationId}/`))
    .where('id', '!=', pendingId)
    .execute();
}

interface WriteRequest {
  workspaceId: string;
  bucketId: string;
  key: string;
  size: number;
  /** The same for a request and its retries, where only one of them can commit. */
  operationId?: string | undefined;
}

/**
 * Keeps a request's place at a key while `write` prepares and commits its bytes, where that can take long.
 * A conditional write must not use it, since its condition holds for the moment of its commit.
 */
export async function withPendingWrite<Result>(
  { db, clock, settings }: Services,
  { workspaceId, bucketId, key, size, operationId }: WriteRequest,
  write: (pendingId: string | undefined) => Promise<Result>,
): Promise<Result> {
  const waitsForScan = settings.clamd && settings.scanMode === 'sync';
  if (size <= quickBytes && !waitsForScan) return write(undefined);
  const id = operationId ? `${operationId}/${newId()}` : newId();
  const row = { id, bucket_id: bucketId, key, visibility: null, expires_at: clock.now() + requestLife };
  await writeLocked(db, workspaceId, async (tx) => {
    // If the bucket has just gone, the commit says so in its own words.
    const bucket = await tx.selectFrom('buckets').select('id').where('id', '=', bucketId).executeTakeFirst();
    if (bucket) await addPendingWrite(tx, row);
  });
  try {
    return await write(id);
  } catch (error) {
    // The cause matters more than the row, which expires.
    await db.write((tx) => dropPendingWrite(tx, id)).catch(() => {});
    throw error;
  }
}

/** The writes that a commit at `place`, or one made now, would be the first to overtake. */
export async function writesAhead(
  tx: LockedTx,
  { bucket_id, key }: Pick<FileRow, 'bucket_id' | 'key'>,
  place = Number.POSITIVE_INFINITY,
): Promise<PendingWriteRow[]> {
  return (await pendingWritesAt(tx, bucket_id, key)).filter((write) => write.place < place && write.number === null);
}

/** Sets aside the revision numbers after `lastNumber`, so that overtaken writes land as older revisions. */
export async function overtake(
  tx: LockedTx,
  writes: PendingWriteRow[],
  fileId: string,
  lastNumber: number,
): Promise<void> {
  for (const [index, { id }] of writes.entries()) {
    const change = { file_id: fileId, number: lastNumber + index + 1 };
    await tx.updateTable('pending_writes').set(change).where('id', '=', id).execute();
  }
}

/** After the revision that overtook them is deleted, the writes that are newer than its heir become current after all. */
export async function reinstateWrites(tx: LockedTx, fileId: string, heirNumber: number): Promise<void> {
  await tx
    .updateTable('pending_writes')
    .set({ file_id: null, number: null })
    .where('file_id', '=', fileId)
    .where('number', '>', heirNumber)
    .execute();
}

/** A later choice of visibility stands, whatever the writes before `place` asked for. */
export async function overruleVisibility(tx: LockedTx, file: FileRow, place = Number.MAX_SAFE_INTEGER): Promise<void> {
  await tx
    .updateTable('pending_writes')
    .set({ visibility: null })
    .where('bucket_id', '=', file.bucket_id)
    .where('key', '=', file.key)
    .where('place', '<', place)
    .execute();
}

/** An upload that was accepted before a key's deletion does not undo it. */
export async function cancelWritesAt(tx: LockedTx, bucketId: string, key: string): Promise<void> {
  await deleteAtKey(tx, { bucketId, key });
}

export async function cancelWritesUnder(tx: LockedTx, bucketId: string, folder: string): Promise<void> {
  await tx.deleteFrom('pending_writes').where('bucket_id', '=', bucketId).where(startsWith('key', folder)).execute();
}

type Address = Pick<FileRow, 'bucket_id' | 'key'>;

/** Writes follow their file, and displace those that were bound for its new key. */
export async function moveWrites(tx: LockedTx, from: Address, to: Address): Promise<void> {
  await cancelWritesAt(tx, to.bucket_id, to.key);
  await tx
    .updateTable('pending_writes')
    .set({ bucket_id: to.bucket_id, key: to.key })
    .where('bucket_id', '=', from.bucket_id)
    .where('key', '=', from.key)
    .execute();
}

export const expirePendingWrites = ({ db, clock }: Services): Chore => ({
  name: 'expire-pending-writes',
  every: hour / 4,
  run: (signal) => prune(db, 'pending_writes', sql`expires_at <= ${clock.now()}`, signal),
});
