import { execFile } from 'node:child_process';
import { mkdir, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';

/** Runs a program in a new folder that holds `files`. Resolves with the file `result`, or else with what it printed. */
export async function tool([program, ...args], files = {}, result = undefined) {
  const cwd = await mkdtemp(join(tmpdir(), 'holdfast-tool-'));
  try {
    for (const [name, bytes] of Object.entries(files)) {
      await mkdir(dirname(join(cwd, name)), { recursive: true });
      await writeFile(join(cwd, name), bytes);
    }
    const env = { PATH: process.env.PATH, HOME: cwd, LANG: 'C.UTF-8' };
    const { stdout } = await promisify(execFile)(program, args, { cwd, env, encoding: 'buffer', maxBuffer: 2 ** 28 });
    return result ? await readFile(join(cwd, result)) : stdout;
  } finally {
    await rm(cwd, { recursive: true, force: true });
  }
}

export const pdfText = async (bytes) =>
  String(await tool(['pdftotext', '-layout', 'in.pdf', '-'], { 'in.pdf': bytes }));

/** The members of an archive whose names match a pattern, joined. */
export const unpacked = (bytes, pattern) => tool(['bsdtar', '-xOf', 'in', pattern], { in: bytes });

export const entriesOf = async (bytes) =>
  String(await tool(['bsdtar', '-tf', 'in'], { in: bytes }))
    .trim()
    .split('\n');

export const ffmpeg = (args, result, files) =>
  tool(['ffmpeg', '-v', 'error', ...args.split(' '), result], files, result);

export async function probe(bytes) {
  const command = ['ffprobe', '-v', 'error', '-of', 'json', '-show_format', '-show_streams', 'in'];
  const { format, streams } = JSON.parse(await tool(command, { in: bytes }));
  const streamOf = (type) => streams.find((stream) => stream.codec_type === type);
  return { format, video: streamOf('video'), audio: streamOf('audio') };
}
