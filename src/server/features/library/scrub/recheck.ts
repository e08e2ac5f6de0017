import { LRUCache } from 'lru-cache';
import { day, minute } from '../../../platform/clock.js';
import { type Chore, handle, Job, type JobHandler } from '../../../platform/jobs/index.js';
import type { Services } from '../../feature.js';
import { inspectBlob, namedBlobs } from './damage.js';

const inspectJob = new Job<{ blobId: string }>('scrub.inspect', { concurrency: 1 });

async function inspectById(services: Services, blobId: string, signal: AbortSignal): Promise<void> {
  const blob = await namedBlobs(services.db.read).where('id', '=', blobId).executeTakeFirst();
  if (blob) await inspectBlob(services, blob, signal);
}

/** A failed read proves little, since the blob may just have been deleted or a cache be at fault. A job looks again. */
export function inspectSuspects(services: Services): JobHandler {
  const { db, blobs, jobs, clock, log } = services;
  const reported = new LRUCache<string, number>({ max: 10_000 });
  async function report(blobId: string): Promise<void> {
    const known = db.read.selectFrom('blob_damage').select('blob_id').where('blob_id', '=', blobId);
    if (await known.where('problem', '!=', 'unreadable').executeTakeFirst()) return;
    await db.write((tx) => jobs.enqueue(tx, inspectJob, { blobId }));
  }
  blobs.reader.on('suspect', (blobId) => {
    if (clock.now() - (reported.get(blobId) ?? 0) < 10 * minute) return;
    reported.set(blobId, clock.now());
    report(blobId).catch((error) => log.warn({ blob: blobId, err: error }, 'cannot queue the check of a blob'));
  });
  return handle(inspectJob, ({ blobId }, { signal }) => inspectById(services, blobId, signal));
}

/** Notices blobs that were put back by hand or by a restore. */
export const recheckDamage = (services: Services): Chore => ({
  name: 'recheck damaged blobs',
  every: day,
  async run(signal) {
    const damaged = await services.db.read.selectFrom('blob_damage').select('blob_id').execute();
    for (const { blob_id } of damaged) await inspectById(services, blob_id, signal);
  },
});
