import type { VideoState } from '../../../../contract/video.js';
import { ApiError, fail } from '../../../http/errors.js';
import { mp4Name } from '../../../platform/video/index.js';
import type { Services } from '../../feature.js';
import {
  dropTask,
  findPart,
  findRendition,
  findTask,
  missingProgram,
  type Original,
  queueRendition,
  type Rendition,
  requirePrograms,
} from '../renditions/index.js';
import { streamsKey } from './prepare.js';

type Revision = Pick<Original, 'revision_id' | 'workspace_id'>;

const idOf = ({ revision_id }: Revision) => ({ revision_id, key: streamsKey });

/** How far a clean revision's streams are. If they are neither there nor on their way, this queues them. */
export async function requestStreams(services: Services, revision: Revision): Promise<VideoState> {
  const { db } = services;
  // The task first: it goes only after the rendition has come.
  const task = await findTask(db.read, idOf(revision));
  if (await findRendition(services, idOf(revision))) return { status: 'ready', percent: 100, error: null };
  const error = task?.error ?? (await missingProgram(services.settings, 'video'));
  if (error) return { status: 'failed', percent: 0, error };
  if (!task)
    await db.write((tx) => queueRendition(services, tx, idOf(revision), { workspaceId: revision.workspace_id }));
  const percent = task?.percent ?? null;
  return { status: percent === null ? 'queued' : 'preparing', percent: percent ?? 0, error: null };
}

/** Lets the next request queue the streams again, if they failed. */
export async function forgetFailure({ db }: Services, revision: Revision): Promise<void> {
  await db.write(async (tx) => {
    if ((await findTask(tx, idOf(revision)))?.error) await dropTask(tx, idOf(revision));
  });
}

/** One file of a revision's streams, by its name. 503 until they are ready, and 422 if they cannot be made. */
export async function streamFileOf(services: Services, revision: Revision, name: string): Promise<Rendition> {
  const mp4 = await findRendition(services, idOf(revision));
  if (mp4 && name === mp4Name) return mp4;
  if (mp4) return (await findPart(services.db.read, idOf(revision), name)) ?? fail(404, 'The video has no such stream');
  await requirePrograms(services.settings, 'video');
  const { error, percent } = await requestStreams(services, revision);
  if (error) fail(422, error);
  const message = 'The video is being prepared. Try again shortly.';
  const headers = { 'Retry-After': '5', 'Access-Control-Expose-Headers': 'Retry-After' };
  throw new ApiError(503, { code: 'video_not_ready', message, percent }, headers);
}
