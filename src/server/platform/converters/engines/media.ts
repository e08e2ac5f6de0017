import { execFile } from 'node:child_process';
import { availableParallelism } from 'node:os';
import { promisify } from 'node:util';
import { runProgram } from '../../sandbox/index.js';
import { ConversionError, unreadable } from '../conversion-error.js';
import { coverArguments } from './cover-art.js';
import { type Dependency, type Engine, programDependency, type Task } from './engine.js';
import { audioArguments, fittedSize, gifFilters, videoArguments } from './media-arguments.js';
import { warnOfLosses } from './media-losses.js';
import { ffmpegErrorMessage, inputArguments, type Media, probeMedia, type Stream } from './probe-media.js';

const threads = ['-threads', String(Math.min(availableParallelism(), 8))];
/** Each such stretch of a recording earns it the time limit once more. */
const secondsPerAllowance = 30;

const tooLong = ({ maxVideo }: Task) =>
  new ConversionError('video_duration_limit', `The video is longer than the limit of ${maxVideo.seconds} seconds`);

function requireVideoLimits(task: Task, media: Media, video: Stream): void {
  const { width = 0, height = 0 } = video;
  const { maxVideo, options } = task;
  if (Math.floor(media.seconds) > maxVideo.seconds) throw tooLong(task);
  // An upright video counts as if it lay on its side.
  const isOver = (a: number, b: number) => Math.max(a, b) > maxVideo.width || Math.min(a, b) > maxVideo.height;
  const fitted = fittedSize(video, options);
  const asked = isOver(fitted.width, fitted.height) && !!(options.width ?? options.height);
  if (!isOver(width, height) && !asked) return;
  const what = isOver(width, height) ? `The video has ${width}x${height} pixels` : 'The size asked for is too large';
  throw new ConversionError('video_resolution_limit', `${what}; the limit is ${maxVideo.width}x${maxVideo.height}`);
}

/** Runs ffmpeg, and resolves with the seconds that it wrote. */
async function runFfmpeg(task: Task, media: Media, args: string[], report = task.report): Promise<number> {
  let written = 0;
  const onOutput = (text: string) => {
    for (const [, micros] of text.matchAll(/^out_time_us=(\d+)\n/gm)) written = Number(micros) / 1e6;
    if (media.seconds > 0) report(written / media.seconds);
  };
  const milliseconds = Math.min(task.run.limits.milliseconds * (1 + media.seconds / secondsPerAllowance), 2 ** 31 - 1);
  const { exitCode, stderr } = await runProgram(
    'ffmpeg',
    ['-nostdin', '-v', 'error', '-progress', 'pipe:1', ...threads, ...inputArguments(task.input), ...args],
    { ...task.run, limits: { ...task.run.limits, milliseconds }, onOutput },
  );
  if (exitCode !== 0) throw unreadable(task.inputFormat, ffmpegErrorMessage(stderr) || undefined);
  const isCutShort = /partial file|ended prematurely/i.test(stderr);
  // The length of bare MP3 and AAC streams is only an estimate.
  const fellShort = stderr !== '' && !/^(mp3|aac)$/.test(media.container) && written < media.seconds * 0.9 - 1;
  if (isCutShort || (fellShort && task.outputFormat !== 'gif')) throw unreadable(task.inputFormat, 'it is cut short');
  return written;
}

async function soundOf(task: Task, media: Media): Promise<string[]> {
  const { audio, cover } = media;
  if (!audio) throw new ConversionError('unsupported_content', 'The file has no audio track to convert');
  warnOfLosses(task, media, false);
  const picture = cover && (await coverArguments(task, cover));
  if (cover && !picture)
    task.warn('content_left_out', `The cover picture does not fit in ${task.outputFormat.toUpperCase()}.`);
  if (task.outputFormat === 'aac' && media.hasTags) task.warn('content_left_out', 'AAC holds no tags. M4A does.');
  // Ogg keeps its tags on the stream.
  const tags = ['-map_metadata', '0', '-map_metadata', `0:s:${audio.index}`];
  return [
    ...(picture ?? []),
    '-map',
    `0:${audio.index}`,
    ...tags,
    ...audioArguments(task.outputFormat, audio, task.options),
  ];
}

/** Of the containers for video, ffmpeg writes a cover only into MP4. */
function posterOf({ outputFormat, warn }: Task, { cover }: Media): string[] {
  if (!cover) return [];
  if (outputFormat === 'mp4' && /^(mjpeg|png)$/.test(cover.codec_name ?? '')) {
    return ['-map', `0:${cover.index}`, '-c:v:1', 'copy', '-disposition:v:1', 'attached_pic'];
  }
  warn('content_left_out', 'The cover picture was left out.');
  return [];
}

const outputOf = ({ output, outputFormat }: Task): string[] => [
  ...(['mp4', 'mov', 'm4a'].includes(outputFormat) ? ['-movflags', '+faststart'] : []),
  // Windows reads no later version of ID3.
  ...(outputFormat === 'mp3' ? ['-id3v2_version', '3'] : []),
  ...threads,
  output,
];

async function convertVideo(task: Task): Promise<void> {
  const media = await probeMedia(task);
  const { video } = media;
  const { outputFormat, options, maxVideo } = task;
  if (video) requireVideoLimits(task, media, video);
  // The stated length may be missing or untrue.
  const cutOff = Math.min(maxVideo.seconds + 2, 1e9);
  const encode = async (args: string[]) => {
    const written = await runFfmpeg(task, media, [...args, '-t', String(cutOff), ...outputOf(task)]);
    if (written > maxVideo.seconds + 1) throw tooLong(task);
  };
  if (outputFormat === 'mp3') return encode(await soundOf(task, media));
  if (!video) throw new ConversionError('unsupported_content', 'The file has no video track to convert');
  warnOfLosses(task, media, true);
  if (outputFormat !== 'gif')
    return encode([...videoArguments(outputFormat, media, video, options), ...posterOf(task, media)]);
  // Choosing the colours in the same pass would hold every frame in memory.
  const frames = `[0:${video.index}]trim=duration=${cutOff},${gifFilters(video, options)}`;
  await runFfmpeg(task, media, ['-lavfi', `${frames},palettegen`, '-update', '1', 'palette.png'], () => {});
  await encode(['-i', 'palette.png', '-lavfi', `${frames}[frames];[frames][1:v]paletteuse`, '-an']);
}

let encoders: Promise<string> | undefined;

/** Some distributions build ffmpeg without these. */
const needEncoder = (name: string, outputs: string[]): Dependency => ({
  packageName: `ffmpeg (built with ${name})`,
  outputs,
  async isMet() {
    encoders ??= promisify(execFile)('ffmpeg', ['-hide_banner', '-encoders']).then(({ stdout }) => stdout);
    const listed = await encoders.catch(() => {
      encoders = undefined;
    });
    return listed?.includes(` ${name} `) ?? false;
  },
});

const needs = [
  programDependency('ffmpeg', 'ffmpeg'),
  programDependency('ffprobe', 'ffmpeg'),
  needEncoder('libx264', ['mp4', 'mov', 'mkv']),
  needEncoder('libvpx-vp9', ['webm']),
  needEncoder('libopus', ['opus', 'webm']),
  needEncoder('libvorbis', ['ogg']),
  needEncoder('libmp3lame', ['mp3', 'avi']),
];

export const videoEngine: Engine = { name: 'ffmpeg', needs, convert: convertVideo };

export const audioEngine: Engine = {
  name: 'ffmpeg',
  needs,
  async convert(task) {
    const media = await probeMedia(task);
    await runFfmpeg(task, media, [...(await soundOf(task, media)), ...outputOf(task)]);
  },
};
