import { sql } from 'kysely';
import { type Clock, second } from '../clock.js';
import { type Database, lockRows, prepared, type Reader, type Tx } from '../db/index.js';
import { newId } from '../ids.js';
import type { JobRun } from './job.js';
import type { JobRow } from './tables.js';

/** A job whose worker died is free again after this long. */
export const leaseLength = 20 * second;

// Written out, not bound: SQLite uses a partial index only when it can see that the query matches it.
const isOpen = sql<boolean>`status in ('queued', 'running')`;

export const dueIn = (wait: number, now: number): Pick<JobRow, 'run_at' | 'timed_at'> => ({
  run_at: now + Math.ceil(wait),
  timed_at: now,
});

/** After the clock has stepped back, starts each wait and lease afresh. Otherwise all would last that much longer. */
export async function retimeJobs(db: Database, clock: Clock): Promise<void> {
  const isAhead = (now: number) => sql<boolean>`${isOpen} and run_at > ${now} and timed_at > ${now}`;
  if (!(await db.read.selectFrom('jobs').select('id').where(isAhead(clock.now())).limit(1).executeTakeFirst())) return;
  await db.write((tx) => {
    const now = clock.now();
    const afresh = { run_at: sql<number>`run_at - timed_at + ${now}`, timed_at: now };
    return tx.updateTable('jobs').set(afresh).where(isAhead(now)).execute();
  });
}

/** The types that have a job due. */
export const findDueTypes = prepared((db, { now }: { now: number }) =>
  db.selectFrom('jobs').select('type').distinct().where(isOpen).where('run_at', '<=', now),
) as (db: Reader, params: { now: number }) => Promise<{ type: string }[]>;

/** The jobs of a type that any node is running. Others who ask wait until this transaction ends. PostgreSQL only. */
export async function lockRunning(tx: Tx, type: string, now: number): Promise<JobRow[]> {
  await sql`select pg_advisory_xact_lock(hashtext(${`holdfast jobs ${type}`}))`.execute(tx);
  const leased = tx.selectFrom('jobs').selectAll().where(isOpen).where('status', '=', 'running');
  return leased.where('type', '=', type).where('run_at', '>', now).execute();
}

/** Leases up to `limit` due jobs of a type, at most one from each lane, and none from the lanes of `running`. */
export async function claimJobs(
  tx: Tx,
  type: string,
  limit: number,
  running: JobRow[],
  now: number,
): Promise<JobRow[]> {
  const lanes = new Set(running.flatMap((row) => row.lane ?? []));
  let due = tx
    .selectFrom('jobs')
    .select(['id', 'lane'])
    .where(isOpen)
    .where('type', '=', type)
    .where('run_at', '<=', now);
  const runningIds = running.map((row) => row.id);
  if (runningIds.length > 0) due = due.where('id', 'not in', runningIds);
  if (lanes.size > 0) due = due.where((eb) => eb('lane', 'is', null).or('lane', 'not in', [...lanes]));
  const ordered = due.orderBy('priority', 'desc').orderBy('run_at').orderBy('id').limit(limit);
  const ids: string[] = [];
  for (const { id, lane } of await lockRows(tx, ordered, { skipLocked: true }).execute()) {
    if (lane !== null && lanes.has(lane)) continue;
    if (lane !== null) lanes.add(lane);
    ids.push(id);
  }
  if (ids.length === 0) return [];
  const rows = await tx
    .updateTable('jobs')
    .set((eb) => ({ status: 'running', ...dueIn(leaseLength, now), lease: newId(), attempts: eb('attempts', '+', 1) }))
    .where('id', 'in', ids)
    .returningAll()
    .execute();
  return rows.sort((a, b) => ids.indexOf(a.id) - ids.indexOf(b.id));
}

/** False once another run has claimed the job. A stalled node's signal tells it so only some seconds later. */
export async function holdsJob(tx: Tx, { id, lease }: JobRun): Promise<boolean> {
  const job = await tx.selectFrom('jobs').select(['lease', 'status']).where('id', '=', id).executeTakeFirst();
  return job?.lease === lease && job.status === 'running';
}

/** Changes a job only while this lease holds it. False if it is lost. */
export async function updateLeased(tx: Tx, claimed: JobRow, change: Partial<JobRow>): Promise<boolean> {
  const { numUpdatedRows } = await tx
    .updateTable('jobs')
    .set(change)
    .where('id', '=', claimed.id)
    .where('status', '=', 'running')
    .where('lease', '=', claimed.lease)
    .executeTakeFirst();
  return numUpdatedRows > 0n;
}
