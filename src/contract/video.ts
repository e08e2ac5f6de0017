import { z } from 'zod';
import { access } from './access.js';
import { queryInteger } from './common.js';
import { operation } from './operation.js';

export const videoState = z.object({
  status: z
    .enum(['off', 'queued', 'preparing', 'ready', 'failed'])
    .describe('`off` in a bucket without `video_streaming`'),
  percent: z.int().describe('Of the preparation'),
  error: z.string().nullable().describe('Why it failed'),
});
export type VideoState = z.output<typeof videoState>;

const video = videoState.extend({
  hlsUrl: z.string().describe('Permanent, like the link of the file. A private file needs a `token` too.'),
  mp4Url: z.string(),
  previewUrl: z.string().nullable().describe('Once it is ready, a five-minute HLS URL that needs no token'),
});
export type Video = z.output<typeof video>;

const path = '/api/assets/object/{asset_id}/video';
const query = z.object({ v: queryInteger.optional() });
const errors = {
  404: 'There is no such file or revision.',
  409: 'The revision is not clean.',
  415: 'The file is not a video.',
};

export const videoOperations = {
  getVideo: operation({
    method: 'GET',
    path,
    summary: "Tell how far a video's streams are prepared",
    description: 'Streams that are wanted and missing, such as those of an old revision, are queued.',
    access: access.readAssets,
    scope: 'assets:read',
    cost: 'read',
    query,
    response: video,
    errors,
  }),
  retryVideo: operation({
    method: 'POST',
    path: `${path}/retry`,
    summary: "Prepare a video's streams again after a failure",
    access: access.writeAssets,
    scope: 'assets:write',
    cost: 'expensive',
    query,
    response: video,
    errors: { ...errors, 409: 'The revision is not clean, or its bucket lacks `video_streaming`.' },
  }),
};
