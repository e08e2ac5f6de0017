import { fail } from '../../../http/errors.js';
import { MiB } from '../../../platform/sizes.js';
import { mp4Name, prepareStreams, VideoError } from '../../../platform/video/index.js';
import { planOf } from '../../core/plans/index.js';
import { getWorkspace } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';
import { bucketSettingsOf } from '../../library/buckets/index.js';
import { blobOf, missingProgram, type Producer } from '../renditions/index.js';

export const streamsKey = 'streams';
const maxSeconds = 6 * 3600;

export const streamProducer = (services: Services): Producer => ({
  kind: 'video',
  key: streamsKey,

  async isWanted({ file_id }) {
    const bucket = await services.db.read
      .selectFrom('files')
      .innerJoin('buckets', 'buckets.id', 'files.bucket_id')
      .select('buckets.settings')
      .where('files.id', '=', file_id)
      .where('files.trashed_at', 'is', null)
      .executeTakeFirst();
    if (!bucket || !bucketSettingsOf(bucket).video_streaming) return false;
    return !(await missingProgram(services.settings, 'video'));
  },

  async produce(original, work) {
    const { db, blobs, settings, log } = services;
    const plan = planOf(services, await getWorkspace(db.read, original.workspace_id));
    if (original.size > plan.videoMaxBytes)
      fail(413, `The video is larger than the limit of ${plan.videoMaxBytes / MiB} MiB`);
    // The copy to work on, and about as much again for the results.
    await blobs.requireRoom(3 * original.size);
    const source = { size: original.size, open: () => blobs.stream(blobOf(original)) };
    const max = {
      seconds: Math.min(maxSeconds, plan.videoMaxSeconds),
      longSide: plan.videoMaxWidth,
      shortSide: plan.videoMaxHeight,
    };
    const files = await prepareStreams(settings.dataDir, source, { ...work, max }).catch((error) => {
      if (!(error instanceof VideoError)) throw error;
      log.info({ revisionId: original.revision_id, cause: error.message }, 'cannot prepare streams');
      return fail(422, error.message);
    });
    // Such streams would be evicted at once, and encoded again for the next viewer.
    if (Object.values(files).reduce((sum, { blob }) => sum + blob.size, 0) > settings.variantCacheBytes) {
      fail(422, "The streams are larger than the server's disk budget for renditions");
    }
    const { [mp4Name]: mp4, ...parts } = files;
    return { ...(mp4 as NonNullable<typeof mp4>), parts };
  },
});
