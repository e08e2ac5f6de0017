import { GiB } from '../sizes.js';
import {
  displaySize,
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

async function frameAt(media: OpenedMedia, seconds: number, lastResort: boolean): Promise<Buffer | undefined> {
  const video = requireVideo(media);
  const { width, height } = displaySize(video);
  const factor = Math.min(1, longestSide / Math.max(width, height));
  const size = [width, height].map((side) => Math.max(1, Math.round(side * factor))).join(':');
  const filters = `scale=${size},setsar=1,format=rgb24`;
  // Seeking exactly skips every frame that begins earlier, so within the last frame it finds none.
  const seek = [...(lastResort ? ['-noaccurate_seek'] : []), '-ss', seconds.toFixed(3)];
  const frames = lastResort ? ['-vsync', 'passthrough'] : ['-frames:v', '1'];
  const args = [
    '-map',
    `0:${video.index}`,
    '-vf',
    filters,
    ...frames,
    '-compression_level',
    '1',
    '-update',
    '1',
    outputName,
  ];
  await runFfmpeg(inputName, seek, args, { folder: media.folder, limits: quickLimits });
  return media.folder.readOutput(outputName);
}

/** The frame at a time, as an upright PNG. A `poster` is taken a second in, or halfway through a shorter clip. */
export function extractFrame(dataDir: string, source: VideoSource, at: number | 'poster'): Promise<Buffer> {
  return withMedia(dataDir, source, undefined, async (media) => {
    const seconds = at === 'poster' ? Math.min(1, media.seconds / 2) : at;
    const isWithin = seconds <= media.seconds;
    if (!isWithin && media.seconds > 0) {
      throw new VideoError(`The video has no frame at ${seconds} seconds: it ends at ${media.seconds}`);
    }
    const frame =
      (await frameAt(media, seconds, false)) ?? (isWithin ? await frameAt(media, seconds, true) : undefined);
    if (!frame) throw new VideoError(`The video has no frame at ${seconds} seconds`);
    return frame;
  });
}
