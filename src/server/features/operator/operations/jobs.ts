import { sql } from 'kysely';
import type { BackgroundJob } from '../../../../contract/jobs.js';
import { formatTimestamp } from '../../../../contract/time.js';
import { fail } from '../../../http/errors.js';
import { day, hour } from '../../../platform/clock.js';
import { lockRows, prune, type Reader } from '../../../platform/db/index.js';
import { type Chore, dueIn, type JobRow } from '../../../platform/jobs/index.js';
import { recordAudit, type WorkspaceActor } from '../../core/events/index.js';
import type { Services } from '../../feature.js';

const toBackgroundJob = (row: JobRow): BackgroundJob => ({
  id: row.id,
  type: row.type,
  status: row.status as BackgroundJob['status'],
  attempts: row.attempts,
  error: row.error,
  runAt: row.status === 'queued' ? formatTimestamp(row.run_at) : null,
  createdAt: formatTimestamp(row.created_at),
});

export async function listJobs(
  db: Reader,
  workspaceId: string,
  { status, limit }: { status?: BackgroundJob['status'] | undefined; limit: number },
): Promise<BackgroundJob[]> {
  const rows = await db
    .selectFrom('jobs')
    .selectAll()
    .where('workspace_id', '=', workspaceId)
    .where('status', 'in', status ? [status] : ['queued', 'running', 'failed'])
    .orderBy('id', 'desc')
    .limit(limit)
    .execute();
  return rows.map(toBackgroundJob);
}

/** A job that is merely not due yet, such as a schedule's, cannot be hurried this way. */
export function retryJob(services: Services, by: WorkspaceActor, id: string): Promise<BackgroundJob> {
  return services.db.write(async (tx) => {
    const own = tx.selectFrom('jobs').selectAll().where('id', '=', id).where('workspace_id', '=', by.workspaceId);
    const job = (await lockRows(tx, own).executeTakeFirst()) ?? fail(404, 'Job not found');
    if (job.error === null || job.status === 'running') fail(409, 'Only a job that has failed can be retried');
    const attempts = job.status === 'failed' ? 0 : job.attempts;
    const change = { status: 'queued' as const, attempts, ...dueIn(0, services.clock.now()), finished_at: null };
    await tx.updateTable('jobs').set(change).where('id', '=', id).execute();
    await recordAudit(services, tx, by, { action: 'workspace.job_retry', metadata: { jobId: id, type: job.type } });
    return toBackgroundJob({ ...job, ...change });
  });
}

export const pruneJobs = ({ db, clock }: Services): Chore => ({
  name: 'prune-jobs',
  every: hour,
  run(signal) {
    const done = clock.now() - day;
    const failed = clock.now() - 30 * day;
    return prune(db, 'jobs', sql`finished_at < ${done} and (status = 'done' or finished_at < ${failed})`, signal);
  },
});
