import { writeFile } from 'node:fs/promises';
import { runProgram } from '../../sandbox/index.js';
import { MiB } from '../../sizes.js';
import type { Task } from './engine.js';
import { inputArguments, type Stream } from './probe-media.js';

const maxCoverBytes = 16 * MiB;
const frontCover = 3;

/** A FLAC picture block (RFC 9639 §8.8), which is how Ogg's comments hold a cover. */
function pictureBlock(picture: Buffer, type: string, { width = 0, height = 0 }: Stream): Buffer {
  const numbers = (...values: number[]) => Buffer.from(Uint32Array.from(values).buffer).swap32();
  const shape = numbers(0, width, height, 24, 0, picture.length);
  return Buffer.concat([numbers(frontCover, type.length), Buffer.from(type), shape, picture]);
}

/** ffmpeg's arguments that carry a cover into the output, with any input that they need first. None if it cannot. */
export async function coverArguments(task: Task, cover: Stream): Promise<string[] | undefined> {
  const { outputFormat, input, run } = task;
  const codec = cover.codec_name === 'mjpeg' || cover.codec_name === 'png' ? 'copy' : 'png';
  const picture = ['-map', `0:${cover.index}`, '-c:v', codec];
  if (['mp3', 'flac', 'm4a'].includes(outputFormat)) return [...picture, '-disposition:v', 'attached_pic'];
  if (outputFormat !== 'ogg' && outputFormat !== 'opus') return undefined;
  const args = ['-nostdin', '-v', 'error', ...inputArguments(input), ...picture, '-frames:v', '1', '-f', 'image2'];
  await runProgram('ffmpeg', [...args, 'cover'], run);
  const file = await run.folder.openOutput('cover');
  try {
    if (!file || (await file.stat()).size > maxCoverBytes) return undefined;
    const block = pictureBlock(await file.readFile(), cover.codec_name === 'mjpeg' ? 'image/jpeg' : 'image/png', cover);
    const comments = `;FFMETADATA1\nMETADATA_BLOCK_PICTURE=${block.toString('base64').replaceAll('=', '\\=')}\n`;
    await writeFile(run.folder.file('cover.txt'), comments, { flag: 'wx' });
    return ['-f', 'ffmetadata', '-i', 'cover.txt', '-map_metadata', '1'];
  } finally {
    await file?.close();
  }
}
