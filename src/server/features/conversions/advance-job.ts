import { conversionStatus } from '../../../contract/conversions.js';
import { fail } from '../../http/errors.js';
import { type ByteSource, SizeMismatchError } from '../../platform/blobs/index.js';
import { day, minute } from '../../platform/clock.js';
import type { Chore } from '../../platform/jobs/index.js';
import { lockWorkspace } from '../core/workspaces/index.js';
import type { Services } from '../feature.js';
import { fillSlot, findSlot, releaseSlot, sealSlot } from '../library/uploads/index.js';
import { admit } from './admission.js';
import {
  getJob,
  type JobName,
  lockJob,
  releasedColumns,
  runningStatuses,
  updateJob,
  waitingStatuses,
} from './queries.js';
import { abortControllersOf, enqueue } from './queue.js';
import type { ConversionRow } from './tables.js';

/** An expired job's row stays this long, to answer 410 and to count toward the anonymous limit for a day. */
const remembered = 7 * day;
const expired = {
  ...releasedColumns,
  status: 'expired',
  output_blob_id: null,
  source_name: '',
  error_message: null,
  warnings: null,
} as const;

const live = conversionStatus.options.filter((status) => status !== 'expired');
const isWaiting = (job: ConversionRow): boolean => waitingStatuses.includes(job.status);

export async function receiveSource(
  services: Services,
  name: JobName,
  source: ByteSource,
  length: number | undefined,
): Promise<ConversionRow> {
  const job = await getJob(services, name);
  if (!isWaiting(job)) fail(409, `The conversion is ${job.status} and no longer takes bytes`);
  const size = job.source_bytes;
  if (length !== undefined && length !== size) throw new SizeMismatchError(size, length > size);
  await fillSlot(services, job.slot_id, source);
  return services.db.write(async (tx) => {
    const latest = await lockJob(services, tx, name);
    return isWaiting(latest) ? updateJob(tx, latest, { status: 'uploaded' }) : latest;
  });
}

export async function startJob(services: Services, name: JobName): Promise<ConversionRow> {
  const { db, clock } = services;
  const job = await db.write(async (tx) => {
    const job = await lockJob(services, tx, name);
    if (!isWaiting(job)) return job;
    if (!(await findSlot(tx, job.slot_id))?.blob_id) return updateJob(tx, job, releasedColumns);
    const source_blob_id = (await sealSlot(tx, job.slot_id, job.expires_at))?.blob_id ?? null;
    if (job.held_until <= clock.now()) {
      const lock = job.workspace_id ? await lockWorkspace(tx, job.workspace_id) : undefined;
      await admit(services, tx, lock?.workspace, job);
    }
    const change = { slot_id: null, source_blob_id, held_until: job.expires_at, queued_at: clock.now() };
    const queued = await updateJob(tx, job, { ...change, status: 'queued' });
    await releaseSlot(tx, job.slot_id);
    await enqueue(services, tx, queued);
    return queued;
  });
  if (job.status === 'cancelled' || job.status === 'failed') fail(409, `The conversion is ${job.status}`);
  // Thrown after the transaction, which must keep the release of the units.
  return isWaiting(job) ? fail(400, `Upload the source, exactly ${job.source_bytes} bytes, before starting`) : job;
}

/** Cancels an unfinished job, and removes a finished one. */
export async function cancelJob(services: Services, name: JobName): Promise<void> {
  const now = services.clock.now();
  const { id } = await services.db.write(async (tx) => {
    const job = await lockJob(services, tx, name);
    await releaseSlot(tx, job.slot_id);
    const isFinished = !isWaiting(job) && !runningStatuses.includes(job.status);
    return updateJob(
      tx,
      job,
      isFinished ? { ...expired, expires_at: now } : { ...releasedColumns, status: 'cancelled' },
    );
  });
  abortControllersOf(services).get(id)?.abort();
}

/** Slots expire by themselves, at the same time as their jobs. */
export const expireJobs = ({ db, clock }: Services): Chore => ({
  name: 'expire-conversions',
  every: minute,
  run: (signal) =>
    db.writeInSteps(async (tx) => {
      const due = (before: number) =>
        tx.selectFrom('conversions').select('id').where('expires_at', '<=', before).limit(200);
      const ending = due(clock.now()).where('status', 'in', live);
      const forgotten = due(clock.now() - remembered).where('status', '=', 'expired');
      const ended = await tx.updateTable('conversions').set(expired).where('id', 'in', ending).executeTakeFirst();
      const removed = await tx.deleteFrom('conversions').where('id', 'in', forgotten).executeTakeFirst();
      return ended.numUpdatedRows + removed.numDeletedRows > 0n;
    }, signal),
});
