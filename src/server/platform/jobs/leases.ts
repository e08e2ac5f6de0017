import { sql } from 'kysely';
import { second } from '../clock.js';
import { lockRows, prepared, type Reader, type Tx } from '../db/index.js';
import type { JobRun } from './job.js';
import type { JobRow } from './tables.js';

/** A job whose worker died is free again after this long. */
export const leaseLength = 20 * second;

// Written out, not bound: SQLite uses a partial index only when it can see that the query matches it.
const isOpen = sql<boolean>`status in ('queued', 'running')`;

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
    .set((eb) => ({ status: 'running', run_at: now + leaseLength, attempts: eb('attempts', '+', 1) }))
    .where('id', 'in', ids)
    .returningAll()
    .execute();
  return rows.sort((a, b) => ids.indexOf(a.id) - ids.indexOf(b.id));
}

/** False once another run has claimed the job. A stalled node's signal tells it so only some seconds later. */
export async function holdsJob(tx: Tx, { id, attempt }: JobRun): Promise<boolean> {
  const job = await tx.selectFrom('jobs').select('attempts').where('id', '=', id).executeTakeFirst();
  return job?.attempts === attempt;
}

/** Changes a job only while this lease holds it: a later claim has raised `attempts`. False if it is lost. */
export async function updateLeased(tx: Tx, lease: JobRow, change: Partial<JobRow>): Promise<boolean> {
  const { numUpdatedRows } = await tx
    .updateTable('jobs')
    .set(change)
    .where('id', '=', lease.id)
    .where('status', '=', 'running')
    .where('attempts', '=', lease.attempts)
    .executeTakeFirst();
  return numUpdatedRows > 0n;
}
