import { execFile } from 'node:child_process';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { findProgram } from './find-program.js';
import { inspect } from './pictures.js';

/** Runs programs in a folder of their own. */
async function inFolder(work) {
  const cwd = await mkdtemp(join(tmpdir(), 'holdfast-video-'));
  const run = async (program, args) => {
    const options = { cwd, encoding: 'buffer', maxBuffer: 2 ** 26 };
    return (await promisify(execFile)(findProgram(program), ['-v', 'error', ...args.split(/\s+/)], options)).stdout;
  };
  try {
    return await work(run, (name) => join(cwd, name));
  } finally {
    await rm(cwd, { recursive: true });
  }
}

/** Runs ffmpeg once for each of `commands`, and resolves with the file that the last one ends in. */
export const makeVideo = (...commands) =>
  inFolder(async (run, pathOf) => {
    for (const command of commands) await run('ffmpeg', command);
    return readFile(pathOf(commands.at(-1).split(' ').at(-1)));
  });

/** An input that has one colour for the first half of its time, and another for the second. */
export const twoColours = (first, second, { size = '64x48', seconds = 2, rate = 10 } = {}) =>
  `-f lavfi -i color=${first}:s=${size}:r=${rate}:d=${seconds},drawbox=c=${second}:t=fill:enable='gte(t,${seconds / 2})'`;

export const tone = (seconds = 2) => `-f lavfi -i sine=d=${seconds}:r=16000`;
export const h264 = '-c:v libx264 -preset ultrafast -pix_fmt yuv420p';

/** A video's tracks and length, its first frame, and a hash of its picture's packets. */
export const examineVideo = (bytes) =>
  inFolder(async (run, pathOf) => {
    await writeFile(pathOf('in'), bytes);
    const { format, streams } = JSON.parse(await run('ffprobe', '-of json -show_format -show_streams in'));
    const [video, audio] = ['video', 'audio'].map((type) => streams.find((each) => each.codec_type === type));
    return {
      video,
      audio,
      tags: format.tags,
      seconds: Number(format.duration),
      frame: await inspect(await run('ffmpeg', '-i in -frames:v 1 -c:v png -f image2pipe -')),
      packets: String(await run('ffmpeg', '-i in -map 0:v -c copy -f md5 -')),
    };
  });
