import { type Clock, minute, second } from '../clock.js';
import { type Database, type Reader, startsWith, type Tx } from '../db/index.js';
import { newId } from '../ids.js';

const prefix = 'collection_paused:';
/** A backup that dies holds deletion up for this long. */
const lease = 15 * minute;

export async function isCollectionPaused(db: Reader, now: number): Promise<boolean> {
  const pauses = await db.selectFrom('install').select('value').where(startsWith('name', prefix)).execute();
  return pauses.some((pause) => Number(pause.value) > now);
}

/** A dump holds the pause of the backup that made it. */
export async function dropPauses(tx: Tx): Promise<void> {
  await tx.deleteFrom('install').where(startsWith('name', prefix)).execute();
}

/** No node removes a blob while `work` runs, so whatever the database names at any moment of it stays readable. */
export async function withCollectionPaused<Result>(
  db: Database,
  clock: Clock,
  work: () => Promise<Result>,
): Promise<Result> {
  const name = prefix + newId();
  const renew = () =>
    db.write((tx) => {
      const value = String(clock.now() + lease);
      return tx
        .insertInto('install')
        .values({ name, value })
        .onConflict((conflict) => conflict.column('name').doUpdateSet({ value }))
        .execute();
    });
  await renew();
  const timer = setInterval(() => renew().catch(() => {}), 30 * second);
  try {
    return await work();
  } finally {
    clearInterval(timer);
    await db.write((tx) => tx.deleteFrom('install').where('name', '=', name).execute());
  }
}
