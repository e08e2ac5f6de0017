import { writeFile } from 'node:fs/promises';
import { second } from '../clock.js';
import { ConversionError } from '../converters/conversion-error.js';
import {
  ffmpegErrorMessage,
  inputArguments,
  type Media,
  probeMedia,
  type Stream,
} from '../converters/engines/probe-media.js';
import { type JobFolder, LimitExceeded, type RunOptions, runProgram, withJobFolder } from '../sandbox/index.js';
import { GiB, MiB } from '../sizes.js';

/** Why a video cannot be processed, in words fit for the caller. */
export class VideoError extends Error {}

export interface VideoSource {
  size: number;
  /** Called once the work has its turn. */
  open(): AsyncIterable<Buffer>;
}

export interface OpenedMedia extends Media {
  folder: JobFolder;
}

export const inputName = 'input.video';
/** For a look at a file or at one frame of it. */
export const quickLimits = { milliseconds: 30 * second, memoryBytes: 2 * GiB, outputBytes: 64 * MiB };

export const isVideo = (mime: string): boolean => mime.startsWith('video/');

export const probeVideo = (folder: JobFolder, input: string, signal: AbortSignal | undefined): Promise<Media> =>
  probeMedia({ input, inputFormat: 'video', run: { folder, limits: quickLimits, signal } });

/** Lays a recording out for child processes and probes it. Whatever is wrong with it becomes a `VideoError`. */
export function withMedia<Result>(
  dataDir: string,
  source: VideoSource,
  signal: AbortSignal | undefined,
  work: (media: OpenedMedia) => Promise<Result>,
): Promise<Result> {
  return withJobFolder(dataDir, async (folder) => {
    await writeFile(folder.file(inputName), source.open(), { signal });
    try {
      return await work({ ...(await probeVideo(folder, inputName, signal)), folder });
    } catch (error) {
      throw error instanceof ConversionError || error instanceof LimitExceeded ? new VideoError(error.message) : error;
    }
  });
}

export function requireVideo({ video }: Media): Stream {
  if (!video?.width || !video.height) throw new VideoError('The file has no video track');
  return video;
}

/** `before` are options for the input. Resolves with what ffmpeg complained of. */
export async function runFfmpeg(input: string, before: string[], args: string[], run: RunOptions): Promise<string> {
  const all = ['-nostdin', '-y', '-v', 'error', ...before, ...inputArguments(input), ...args];
  const { exitCode, stderr } = await runProgram('ffmpeg', all, run);
  if (exitCode !== 0) throw new VideoError(`The video cannot be processed: ${ffmpegErrorMessage(stderr)}`);
  return stderr;
}
