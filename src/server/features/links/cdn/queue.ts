import { second } from '../../../platform/clock.js';
import type { Reader, Tx } from '../../../platform/db/index.js';
import { maxLinkLag } from '../../core/link-changes/index.js';
import { providers } from './providers.js';
import type { ConnectionRow, PurgeRow } from './tables.js';

/** A node that had not yet heard of a change may have refilled the CDN after the first purge. */
const repeatDelay = maxLinkLag + 2 * second;
/** A backlog that would take longer than this to send gives way to whole buckets. */
const maxBacklogMinutes = 5;

const queueOf = (db: Reader, connectionId: string) =>
  db.selectFrom('cdn_purges').where('connection_id', '=', connectionId);

export async function countPending(db: Reader, connectionId: string): Promise<number> {
  const { count } = await queueOf(db, connectionId)
    .select((eb) => eb.fn.countAll<number>().as('count'))
    .executeTakeFirstOrThrow();
  return count;
}

/** The tags for the next call. First purges go before second ones. */
export const nextBatch = (db: Reader, { id, provider }: ConnectionRow, now: number): Promise<PurgeRow[]> =>
  queueOf(db, id)
    .selectAll()
    .where('due_at', '<=', now)
    .orderBy('due_at')
    .orderBy('sequence')
    .limit(providers[provider].batchSize)
    .execute();

/** Schedules each tag's second purge, or after that one forgets it. A tag that changed during the call stays due. */
export async function markPurged(tx: Tx, batch: PurgeRow[], now: number): Promise<void> {
  for (const { connection_id, tag, version, due_at } of batch) {
    const unchanged = { connection_id, tag, version, due_at };
    const query =
      due_at === 0
        ? tx
            .updateTable('cdn_purges')
            .set({ due_at: now + repeatDelay })
            .where((eb) => eb.and(unchanged))
        : tx.deleteFrom('cdn_purges').where((eb) => eb.and(unchanged));
    await query.execute();
  }
}

/** If the queue is too long for the connection's rate, puts one wider tag in the place of its many files' tags. */
export async function mergeBacklog(tx: Tx, { id, provider, calls_per_minute }: ConnectionRow): Promise<void> {
  if ((await countPending(tx, id)) <= maxBacklogMinutes * calls_per_minute * providers[provider].batchSize) return;
  const largest = await queueOf(tx, id)
    .select((eb) => ['covered_by', eb.fn.countAll<number>().as('count')])
    .groupBy('covered_by')
    .orderBy('count', 'desc')
    .limit(1)
    .executeTakeFirst();
  if (!largest || largest.count < 2) return;
  const tag = largest.covered_by;
  await tx
    .deleteFrom('cdn_purges')
    .where((eb) => eb.and({ connection_id: id, covered_by: tag }))
    .where('tag', '!=', tag)
    .execute();
  const first = { sequence: 0, due_at: 0 };
  await tx
    .insertInto('cdn_purges')
    .values({ connection_id: id, tag, covered_by: tag, version: 1, ...first })
    .onConflict((conflict) =>
      conflict
        .columns(['connection_id', 'tag'])
        .doUpdateSet((eb) => ({ ...first, version: eb('cdn_purges.version', '+', 1) })),
    )
    .execute();
}
