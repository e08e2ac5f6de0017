import { sql } from 'kysely';
import { minute } from '../../../platform/clock.js';
import type { Tx } from '../../../platform/db/index.js';
import { Job } from '../../../platform/jobs/index.js';
import { recordAudit, type WorkspaceActor } from '../../core/events/index.js';
import { writeLocked } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';
import type { LockedTx } from '../../locked.js';
import {
  type BucketRow,
  deleteBucketRow,
  findBucket,
  getBucket,
  hideBuckets,
  requireMayDestroy,
} from '../buckets/index.js';
import { eventColumns, type NamedFile, recordDeletions } from './file-events.js';
import { requireMayEraseVersions } from './protected-versions.js';

const step = 200;

export const emptyBucketJob = new Job<{ bucketId: string }>('buckets.empty', { concurrency: 1 });

/** The bucket and its links vanish with this transaction. A job removes the rows if `emptyBucket` does not get to. */
export async function markBucketDeleted(
  services: Services,
  tx: LockedTx,
  by: WorkspaceActor,
  bucket: BucketRow,
): Promise<void> {
  requireMayDestroy(by, bucket, 'delete it');
  await requireMayEraseVersions(tx, by, sql`files.bucket_id = ${bucket.id}`);
  const now = services.clock.now();
  await hideBuckets(tx, { id: bucket.id }, now);
  await services.jobs.enqueue(tx, emptyBucketJob, { bucketId: bucket.id }, { runAt: now + minute / 2 });
  await recordAudit(services, tx, by, { action: 'bucket.delete', asset: bucket });
}

export async function deleteBucket(services: Services, by: WorkspaceActor, id: string): Promise<void> {
  const bucketId = await writeLocked(services.db, by.workspaceId, async (tx) => {
    const bucket = await getBucket(tx, by.workspaceId, id);
    await markBucketDeleted(services, tx, by, bucket);
    return bucket.id;
  });
  await emptyBucket(services, bucketId);
}

export function emptyBucket(services: Services, bucketId: string, signal?: AbortSignal): Promise<void> {
  return services.db.writeInSteps(async (tx) => {
    // The job outlasts the delete, and by then the bucket may have come back from a backup.
    if (await findBucket(tx, bucketId)) return false;
    const deleted = await emptyBucketStep(tx, bucketId);
    await recordDeletions(services, tx, deleted);
    return deleted.length > 0;
  }, signal);
}

/** Returns the files that it deleted: none once the bucket itself is gone. */
export async function emptyBucketStep(tx: Tx, bucketId: string): Promise<NamedFile[]> {
  const some = tx.selectFrom('files').select('id').where('bucket_id', '=', bucketId).limit(step);
  const deleted = await tx.deleteFrom('files').where('id', 'in', some).returning(eventColumns).execute();
  if (deleted.length === 0) await deleteBucketRow(tx, bucketId);
  return deleted;
}
