import { startsWith } from '../../../platform/db/index.js';
import { type Listener, on } from '../../../platform/hooks.js';
import { handle, Job, type JobHandler } from '../../../platform/jobs/index.js';
import { isVideo } from '../../../platform/video/index.js';
import type { Services } from '../../feature.js';
import { bucketSettingsChanging, bucketSettingsOf, findBucket } from '../../library/buckets/index.js';
import { findFile, isClean, revisionCommitted, revisionScanned } from '../../library/files/index.js';
import { queueRendition } from '../renditions/index.js';
import { streamsKey } from './prepare.js';

const step = 100;

const queueBucketJob = new Job<{ bucketId: string }>('video.queue-bucket', { concurrency: 1 });

const streamsOf = (revision: { id: string }) => ({ revision_id: revision.id, key: streamsKey });

/** A revision is queued once it is known to be clean, and a whole bucket when it turns streaming on. */
export const queueVideos = (services: Services): Listener[] => [
  on(revisionCommitted, async (tx, { bucket, revision }) => {
    if (!isVideo(revision.mime) || !isClean(revision.scan_status) || !bucketSettingsOf(bucket).video_streaming) return;
    await queueRendition(services, tx, streamsOf(revision), { workspaceId: revision.workspace_id });
  }),
  on(revisionScanned, async (tx, { revision, status }) => {
    const file = isVideo(revision.mime) && isClean(status) ? await findFile(tx, revision.file_id) : undefined;
    const bucket = file && (await findBucket(tx, file.bucket_id));
    if (!bucket || !bucketSettingsOf(bucket).video_streaming) return;
    await queueRendition(services, tx, streamsOf(revision), { workspaceId: revision.workspace_id });
  }),
  on(bucketSettingsChanging, async (tx, { bucket, changes }) => {
    if (!changes.video_streaming || bucketSettingsOf(bucket).video_streaming) return;
    await services.jobs.enqueue(tx, queueBucketJob, { bucketId: bucket.id }, { workspaceId: bucket.workspace_id });
  }),
];

/** These wait behind new uploads, which somebody is more likely to be waiting for. */
export const queueBucket = (services: Services): JobHandler =>
  handle(queueBucketJob, async ({ bucketId }, { signal }) => {
    const { db } = services;
    const videos = await db.report(
      db.read
        .selectFrom('files')
        .innerJoin('revisions', (join) =>
          join.onRef('revisions.file_id', '=', 'files.id').onRef('revisions.number', '=', 'files.current_number'),
        )
        .select(['revisions.id', 'revisions.workspace_id'])
        .where('files.bucket_id', '=', bucketId)
        .where('files.trashed_at', 'is', null)
        .where(startsWith('current_mime', 'video/')),
    );
    for (let start = 0; start < videos.length; start += step) {
      signal.throwIfAborted();
      await db.write(async (tx) => {
        for (const video of videos.slice(start, start + step)) {
          await queueRendition(services, tx, streamsOf(video), { workspaceId: video.workspace_id, priority: -1 });
        }
      });
    }
  });
