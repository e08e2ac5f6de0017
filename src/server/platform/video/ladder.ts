import type { Media, Stream } from '../converters/engines/probe-media.js';
import { bt709Tags, displaySize, needsNoFilters, pictureFilters } from '../converters/engines/video-filters.js';

export interface Rung {
  width: number;
  height: number;
}

/** Long side by short side, so that an upright video gets the same steps. */
const boxes = [
  [1920, 1080],
  [1280, 720],
  [854, 480],
  [640, 360],
] as const;
/** A rung that is nearly as large as the one above it would save a viewer nothing. */
const largestStep = 0.85;
const maxFrameRate = 60;
const maxCopiedBitRate = 12_000_000;
const keyFrameSeconds = 2;

const words = (text: string): string[] => text.split(' ');
const even = (length: number): number => Math.max(2, Math.round(length) - (Math.round(length) % 2));

/** The sizes to stream in, largest first. None is larger than the video. */
export function ladderFor(video: Stream): Rung[] {
  const { width, height } = displaySize(video);
  const factors: number[] = [];
  for (const [long, short] of boxes) {
    const factor = Math.min(1, long / Math.max(width, height), short / Math.min(width, height));
    if (factor <= largestStep * (factors.at(-1) ?? Number.POSITIVE_INFINITY)) factors.push(factor);
  }
  return factors.map((factor) => ({ width: even(width * factor), height: even(height * factor) }));
}

/** A recording with a variable rate may state its clock's ticks, such as 1000 a second, in place of a frame rate. */
function frameRateOf({ r_frame_rate = '', avg_frame_rate = '' }: Stream): number {
  const [stated = 0, average = 0] = [r_frame_rate, avg_frame_rate].map((text) => {
    const [frames = 0, seconds = 0] = text.split('/').map(Number);
    return frames / seconds || 0;
  });
  if (stated >= 1 && stated <= maxFrameRate) return stated;
  return average >= 1 && average <= 4 * maxFrameRate ? Math.min(average, maxFrameRate) : 30;
}

/** Whether every browser plays the track as it is, and a household's connection keeps up with it. */
function fitsAlready(media: Media, video: Stream, top: Rung, bytes: number): boolean {
  const isPlain = video.codec_name === 'h264' && video.pix_fmt === 'yuv420p' && needsNoFilters(video);
  const isTurned = video.side_data_list?.some(({ rotation }) => rotation);
  const hasSize = video.width === top.width && video.height === top.height;
  // AVI keeps no times for reordered frames.
  const isTimed = media.container !== 'avi' && media.seconds > 0;
  return isPlain && !isTurned && hasSize && isTimed && (8 * bytes) / media.seconds <= maxCopiedBitRate;
}

function encoderFor({ width, height }: Rung, keyFrames: string): string[] {
  // 6 Mbit/s at 1080p. Smaller pictures need more for each pixel.
  const kilobits = Math.ceil(6000 * ((width * height) / (1920 * 1080)) ** 0.75) + 50;
  const rate = `-crf 23 -maxrate ${kilobits}k -bufsize ${2 * kilobits}k`;
  const cuts = `-force_key_frames ${keyFrames} -x264-params keyint=infinite:scenecut=0`;
  return [...words(`-c:v libx264 -preset veryfast ${rate} ${cuts}`), ...bt709Tags];
}

function soundFor({ audio }: Media): string[] {
  if (!audio) return [];
  const fits = audio.codec_name === 'aac' && audio.profile === 'LC' && (audio.channels ?? 0) <= 2;
  const encoder = fits ? '-c:a copy' : '-c:a aac -b:a 128k -ac 2 -ar 48000 -af aresample=async=1';
  return ['-map', `0:${audio.index}`, ...words(encoder)];
}

/** For the top rung, from the original. Its tags, such as the place where it was filmed, are left behind. */
export function topRungArguments(media: Media, video: Stream, top: Rung, bytes: number): string[] {
  const filters = [`fps=${frameRateOf(video)}`, ...pictureFilters(video, 'yuv420p', top)];
  const picture = fitsAlready(media, video, top, bytes)
    ? ['-c:v', 'copy']
    : ['-vf', filters.join(','), ...encoderFor(top, `expr:gte(t,n_forced*${keyFrameSeconds})`)];
  return ['-map', `0:${video.index}`, ...picture, ...soundFor(media), ...words('-map_metadata -1 -map_chapters -1')];
}

/** For a lower rung, from the top one. The same frames and key frames let a player switch at any segment. */
export function lowerRungArguments(topVideo: Stream, rung: Rung): string[] {
  const filters = pictureFilters(topVideo, 'yuv420p', rung).join(',');
  return ['-vf', filters, '-vsync', 'vfr', ...encoderFor(rung, 'source'), '-c:a', 'copy'];
}
