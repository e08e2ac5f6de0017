import { sql } from 'kysely';
import { type Clock, day, minute } from '../clock.js';
import type { Database, Tx } from '../db/index.js';
import type { Chore } from '../jobs/index.js';
import { isCollectionPaused } from './pause.js';
import type { BlobStore } from './store.js';

/** Lets a download or a copy that began before the delete finish. */
const grace = 10 * minute;
const step = 500;

const unnamed = sql<boolean>`refs = 0`;

/** Deletes the blobs that no row has named for a grace period. */
export function collectBlobs(store: BlobStore, db: Database, clock: Clock): Chore {
  return {
    name: 'collect-blobs',
    every: minute,
    async run(signal) {
      await db.writeInSteps((tx) => startGrace(tx, clock.now()), signal);
      while (!signal.aborted) {
        const marked = await db.write((tx) => markDeleting(tx, clock.now()));
        if (marked.length === 0) return;
        const removed: string[] = [];
        try {
          for (const { id, sha256 } of marked) {
            await store.delete(id, sha256 === '').catch((error) => postpone(db, id, clock.now(), error));
            removed.push(id);
          }
        } finally {
          if (removed.length > 0) await db.write((tx) => tx.deleteFrom('blobs').where('id', 'in', removed).execute());
        }
      }
    },
  };
}

/** Sends a blob that will not go to the back of the line, so that the next run reaches the others. */
async function postpone(db: Database, id: string, now: number, cause: unknown): Promise<never> {
  const keep_until = now + day;
  await db.write((tx) => tx.updateTable('blobs').set({ keep_until }).where('id', '=', id).execute());
  throw cause;
}

async function startGrace(tx: Tx, now: number): Promise<boolean> {
  const released = tx.selectFrom('blobs').select('id').where(unnamed).where('keep_until', 'is', null).limit(step);
  const { numUpdatedRows } = await tx
    .updateTable('blobs')
    .set({ keep_until: now + grace })
    .where('id', 'in', released)
    .where('refs', '=', 0)
    .executeTakeFirst();
  return numUpdatedRows === BigInt(step);
}

/** From here on the database refuses any row that would name these blobs. */
async function markDeleting(tx: Tx, now: number): Promise<{ id: string; sha256: string }[]> {
  if (await isCollectionPaused(tx, now)) return [];
  const due = tx.selectFrom('blobs').select('id').where(unnamed).where('keep_until', '<=', now).limit(step);
  return tx
    .updateTable('blobs')
    .set({ state: 'deleting' })
    .where('id', 'in', due)
    .where('refs', '=', 0)
    .where('keep_until', '<=', now)
    .returning(['id', 'sha256'])
    .execute();
}
