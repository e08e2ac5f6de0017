import { videoOperations as operations, type Video } from '../../../../contract/video.js';
import { fail } from '../../../http/errors.js';
import { type Route, route } from '../../../http/route.js';
import { isVideo, masterName, mp4Name } from '../../../platform/video/index.js';
import type { Services } from '../../feature.js';
import { bucketSettingsOf, getBucket } from '../../library/buckets/index.js';
import { getFile, getRevision, isClean } from '../../library/files/index.js';
import { forgetFailure, requestStreams } from '../video/index.js';
import { previewLife, revisionUrlFor } from './temporary-links.js';

interface Asked {
  caller: { workspaceId: string };
  params: { asset_id: string };
  query: { v?: number | undefined };
}

async function describeVideo(services: Services, { caller, params, query }: Asked, isRetry: boolean): Promise<Video> {
  const { db, settings } = services;
  const file = await getFile(db.read, caller.workspaceId, params.asset_id);
  const revision = await getRevision(db.read, file, query.v);
  if (!isVideo(revision.mime)) fail(415, 'Only videos are streamed');
  if (!isClean(revision.scan_status)) fail(409, 'Revision is not ready for preview');
  const isOn = bucketSettingsOf(await getBucket(db.read, caller.workspaceId, file.bucket_id)).video_streaming;
  if (isRetry && !isOn) fail(409, 'This bucket does not stream video');

  const subject = { revision_id: revision.id, workspace_id: revision.workspace_id };
  if (isRetry) await forgetFailure(services, subject);
  const state = isOn ? await requestStreams(services, subject) : { status: 'off' as const, percent: 0, error: null };
  const urlOf = (name: string) =>
    `${settings.deliveryUrl}/v/${file.id}/${name}${query.v === undefined ? '' : `?v=${query.v}`}`;
  const preview = () => revisionUrlFor(services, revision, { audience: 'members', stream: true }, previewLife);
  return {
    ...state,
    hlsUrl: urlOf(masterName),
    mp4Url: urlOf(mp4Name),
    previewUrl: state.status === 'ready' ? preview() : null,
  };
}

export const videoRoutes = (services: Services): Route[] => [
  route(operations.getVideo, (asked) => describeVideo(services, asked, false)),
  route(operations.retryVideo, (asked) => describeVideo(services, asked, true)),
];
