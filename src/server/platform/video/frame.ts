import { displaySize, pictureFilters } from '../converters/engines/video-filters.js';
import { GiB } from '../sizes.js';
import {
  inputName,
  type OpenedMedia,
  quickLimits,
  requireVideo,
  runFfmpeg,
  VideoError,
  type VideoSource,
  withMedia,
} from './open-video.js';

/** The whole file is copied for the child process while a visitor waits. */
export const maxFramedVideoBytes = 2 * GiB;
const longestSide = 3840;
const outputName = 'frame.png';

/** A second in, past any fade from black, or halfway through a shorter clip. */
const posterTime = ({ seconds }: OpenedMedia): number => Math.min(1, seconds / 2);

async function frameAt(media: OpenedMedia, seconds: number, signal?: AbortSignal): Promise<Buffer> {
  const video = requireVideo(media);
  const isKnownToEnd = media.seconds > 0;
  if (isKnownToEnd && seconds > media.seconds) {
    throw new VideoError(`The video has no frame at ${seconds} seconds: it ends at ${media.seconds}`);
  }
  const { width, height } = displaySize(video);
  const factor = Math.min(1, longestSide / Math.max(width, height));
  const filters = pictureFilters(video, 'rgb24', {
    width: Math.round(width * factor),
    height: Math.round(height * factor),
  });
  const grab = async (seek: string[], frames: string[]) => {
    const picture = ['-map', `0:${video.index}`, '-vf', filters.join(','), ...frames];
    const args = [...picture, '-compression_level', '1', '-update', '1', outputName];
    const run = { folder: media.folder, limits: quickLimits, signal };
    await runFfmpeg(inputName, [...seek, '-ss', seconds.toFixed(3)], args, run);
    return media.folder.readOutput(outputName);
  };
  // A seek finds the first frame that begins at the time or later, so within the last frame it finds none.
  const frame =
    (await grab([], ['-frames:v', '1'])) ??
    (isKnownToEnd ? await grab(['-noaccurate_seek'], ['-vsync', 'passthrough']) : undefined);
  if (!frame) throw new VideoError(`The video has no frame at ${seconds} seconds`);
  return frame;
}

/** The frame at a time, as an upright PNG. */
export function extractFrame(dataDir: string, source: VideoSource, at: number | 'poster'): Promise<Buffer> {
  return withMedia(dataDir, source, undefined, (media) => frameAt(media, at === 'poster' ? posterTime(media) : at));
}

export interface Recording {
  /** Null where the file does not say. */
  duration: number | null;
  width?: number;
  height?: number;
  poster?: Buffer;
}

/** The length of a video or a sound, and of a video also its size and its poster. */
export function examineRecording(dataDir: string, source: VideoSource, signal: AbortSignal): Promise<Recording> {
  return withMedia(dataDir, source, signal, async (media) => ({
    duration: Number(media.seconds.toFixed(3)) || null,
    ...(media.video && { ...displaySize(media.video), poster: await frameAt(media, posterTime(media), signal) }),
  }));
}
