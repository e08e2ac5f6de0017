import { expect } from 'vitest';
import { expectHalves, makePicture } from './pictures.js';
import { ffmpeg, probe } from './tools.js';

const tone = '-f lavfi -i sine=frequency=440:duration=2';

export const makeSound = (format) => ffmpeg(`${tone} -metadata title=Tone`, `out.${format}`);

/** Two seconds of the two-coloured picture, with a tone unless `silent`. */
export async function makeVideo(format, { size = '96x64', silent = false, args = '-pix_fmt yuv420p' } = {}) {
  const inputs = `-loop 1 -framerate 10 -t 2 -i in.png${silent ? '' : ` ${tone}`}`;
  return ffmpeg(`${inputs} -s ${size} ${args}`, `out.${format}`, { 'in.png': await makePicture('png') });
}

/** Small to store and very slow to encode. */
export const makeLongVideo = (seconds) =>
  ffmpeg(`-f lavfi -i testsrc2=size=1920x1080:rate=0.2:duration=${seconds} -preset ultrafast`, 'out.mp4');

/** Decodes the sound, and checks its length and pitch. */
export async function expectTone(bytes) {
  const samples = await ffmpeg('-i in -ac 1 -ar 8000 -f s8', 'out.raw', { in: bytes });
  expect(Math.abs(samples.length / 8000 - 2)).toBeLessThan(0.2);
  let rises = 0;
  for (let at = 4000; at < 12_000; at++) if (samples.readInt8(at) < 0 && samples.readInt8(at + 1) >= 0) rises++;
  expect(Math.abs(rises - 440)).toBeLessThan(5);
}

export async function expectFilm(bytes, size) {
  expect(Math.abs((await probe(bytes)).format.duration - 2)).toBeLessThan(0.35);
  await expectHalves(await ffmpeg('-i in -ss 1 -frames:v 1', 'out.png', { in: bytes }), 'png', size);
}
