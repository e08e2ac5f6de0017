import { availableParallelism } from 'node:os';
import type { ByteSource, StoredBlob } from '../blobs/index.js';
import { minute, second } from '../clock.js';
import { displaySize } from '../converters/engines/video-filters.js';
import type { JobFolder } from '../sandbox/index.js';
import { GiB, KiB, MiB } from '../sizes.js';
import { ladderFor, lowerRungArguments, topRungArguments } from './ladder.js';
import {
  inputName,
  type OpenedMedia,
  probeVideo,
  requireVideo,
  runFfmpeg,
  VideoError,
  type VideoSource,
  withMedia,
} from './open-video.js';
import { codecsOf, masterPlaylist, type Variant } from './playlists.js';

export const mp4Name = 'video.mp4';
export const masterName = 'master.m3u8';
export const playlistType = 'application/vnd.apple.mpegurl';

/** Half of the cores, so that delivery keeps the others. */
const threads = ['-threads', String(Math.min(8, Math.ceil(availableParallelism() / 2)))];
const hlsOptions = '-f hls -hls_time 4 -hls_playlist_type vod -hls_segment_type fmp4 -hls_flags single_file'.split(' ');

export interface StreamOptions {
  /** The long and short side hold for an upright video too. */
  max: { seconds: number; longSide: number; shortSide: number };
  signal: AbortSignal;
  /** Told the share of the work that is done, from 0 to 1. */
  report(share: number): void;
  stage(bytes: ByteSource, size: number): Promise<StoredBlob>;
}

export type StreamFiles = Record<string, { blob: StoredBlob; mime: string }>;

function requireWithin({ max }: StreamOptions, seconds: number, { width, height } = { width: 0, height: 0 }): void {
  if (Math.floor(seconds) > max.seconds)
    throw new VideoError(`The video is longer than the limit of ${max.seconds} seconds`);
  if (Math.max(width, height) > max.longSide || Math.min(width, height) > max.shortSide) {
    throw new VideoError(`The video has ${width}x${height} pixels; the limit is ${max.longSide}x${max.shortSide}`);
  }
}

async function stageOutput(folder: JobFolder, name: string, { stage }: StreamOptions) {
  const file = await folder.openOutput(name);
  if (!file) throw new VideoError('The video has no frames');
  try {
    const { buffer: head } = await file.read(Buffer.alloc(8 * KiB), 0, 8 * KiB, 0);
    const blob = await stage(file.createReadStream({ start: 0, autoClose: false }), (await file.stat()).size);
    return { head, blob };
  } finally {
    await file.close();
  }
}

/** Makes a function that runs ffmpeg for the next `share` of the work. */
function passesOver({ folder, seconds }: OpenedMedia, bytes: number, options: StreamOptions) {
  // The stated length may be missing or untrue.
  const longest = seconds || options.max.seconds;
  const limits = {
    milliseconds: 10 * minute + 30 * longest * second,
    memoryBytes: 4 * GiB,
    outputBytes: Math.ceil(2 * bytes + 256 * MiB + longest * MiB),
  };
  let done = 0;
  return async (input: string, args: string[], share: number) => {
    const onOutput = (text: string) => {
      const micros = /^out_time_us=(\d+)$/m.exec(text)?.[1];
      if (micros && seconds) options.report(done + share * Math.min(1, Number(micros) / 1e6 / seconds));
    };
    const run = { folder, limits, signal: options.signal, onOutput };
    const complaints = await runFfmpeg(input, ['-progress', 'pipe:1', ...threads], [...threads, ...args], run);
    if (/partial file|ended prematurely/i.test(complaints)) throw new VideoError('The video is cut short');
    done += share;
    options.report(done);
  };
}

/** Makes an MP4 that starts at once, and HLS in one file a rung. Resolves with every file, by the name it is served as. */
export function prepareStreams(dataDir: string, source: VideoSource, options: StreamOptions): Promise<StreamFiles> {
  return withMedia(dataDir, source, options.signal, async (media) => {
    const { folder } = media;
    const video = requireVideo(media);
    requireWithin(options, media.seconds, displaySize(video));
    const rungs = ladderFor(video);
    const shares = rungs.map(({ width }) => width / rungs.reduce((sum, rung) => sum + rung.width, 0));
    const pass = passesOver(media, source.size, options);
    const stageText = (text: string) => options.stage([Buffer.from(text)], Buffer.byteLength(text));

    const encoding = topRungArguments(media, video, rungs[0] as (typeof rungs)[0], source.size);
    const cutOff = ['-t', String(options.max.seconds + 2)];
    await pass(inputName, [...encoding, ...cutOff, '-movflags', '+faststart', mp4Name], shares[0] as number);
    const top = await probeVideo(folder, mp4Name, options.signal);
    requireWithin(options, top.seconds);
    const files: StreamFiles = {
      [mp4Name]: { blob: (await stageOutput(folder, mp4Name, options)).blob, mime: 'video/mp4' },
    };

    const variants: Variant[] = [];
    for (const [index, rung] of rungs.entries()) {
      const label = `${Math.min(rung.width, rung.height)}p`;
      const picture = index === 0 ? ['-c', 'copy'] : lowerRungArguments(requireVideo(top), rung);
      const output = ['-hls_segment_filename', `${index}.mp4`, `${index}.m3u8`];
      await pass(mp4Name, [...picture, ...hlsOptions, ...output], index === 0 ? 0 : (shares[index] as number));
      const { head, blob } = await stageOutput(folder, `${index}.mp4`, options);
      // A playlist names byte ranges, so it must never meet a file from another encoding under the same name.
      const name = `${label}-${blob.sha256.slice(0, 10)}`;
      const playlist = String(await folder.readOutput(`${index}.m3u8`)).replaceAll(`${index}.mp4`, `${name}.mp4`);
      files[`${name}.mp4`] = { blob, mime: 'video/mp4' };
      files[`${name}.m3u8`] = { blob: await stageText(playlist), mime: playlistType };
      variants.push({ ...rung, name: `${name}.m3u8`, playlist, codecs: codecsOf(head, top.audio !== undefined) });
    }
    return { ...files, [masterName]: { blob: await stageText(masterPlaylist(variants)), mime: playlistType } };
  });
}
