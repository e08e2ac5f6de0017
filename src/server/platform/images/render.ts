import type { Sharp } from 'sharp';
import type { ImageMetadata } from '../../../contract/files.js';
import { second } from '../clock.js';
import { errorMessage } from '../errors.js';
import { Canvas, openRaw, type RawImage, toRaw } from './canvas.js';
import { type DecodedImage, decodeImage } from './decode.js';
import { ImageBusyError, maxSeconds } from './engine.js';
import { layOut } from './geometry.js';
import { unreadable } from './header.js';
import { animates, isOnlyResized, measureRender } from './render-limits.js';
import { resize } from './resize.js';
import { type Render, steps } from './steps.js';
import type { OutputFormat, Transform } from './transform.js';

interface Timing {
  delay?: number[];
  loop?: number;
}

type Encoder = (canvas: Pick<Canvas, 'image' | 'hasAlpha'>, quality: number, timing: Timing) => Sharp;

/** Low efforts: a visitor is waiting, and higher ones save only a few percent. */
const encoders: Record<OutputFormat, Encoder> = {
  jpeg: ({ image, hasAlpha }, quality) => image.flatten(hasAlpha && { background: '#ffffff' }).jpeg({ quality }),
  png: ({ image }) => image.png(),
  gif: ({ image }, _, timing) => image.gif({ effort: 1, ...timing }),
  webp: ({ image }, quality, timing) => image.webp({ quality, effort: 2, ...timing }),
  // AVIF's scale is steeper: its 57 looks like the 82 of the others.
  avif: ({ image }, quality) =>
    image.avif({ quality: Math.round(quality * 0.7), effort: 1, chromaSubsampling: '4:2:0' }),
};

const tooSlow = () => new ImageBusyError('The image took too long to render');

async function runSteps(source: Canvas, render: Render, deadline: number): Promise<Canvas> {
  let canvas = source;
  for (const step of steps) {
    if (performance.now() > deadline) throw tooSlow();
    canvas = (await step(canvas, render.transform, render)) ?? canvas;
  }
  return canvas;
}

/** sharp holds an animation as one tall picture, across which a blur or a flip would mix the frames. */
async function renderFrameByFrame({ image, header, frames }: DecodedImage, render: Render, deadline: number) {
  const { delay, loop } = await image.metadata();
  const strip = await toRaw(image);
  const frameBytes = strip.data.length / frames;
  const results: RawImage[] = [];
  for (let start = 0; start < strip.data.length; start += frameBytes) {
    const frame = { ...strip, height: header.height, data: strip.data.subarray(start, start + frameBytes) };
    results.push(await toRaw((await runSteps(await Canvas.from(frame), render, deadline)).image));
  }
  const { width, height, channels } = results[0] as RawImage;
  const data = Buffer.concat(results.map((frame) => frame.data));
  const joined = await openRaw({ data, width, height: height * frames, pageHeight: height, channels });
  return { image: joined, hasAlpha: channels === 4, timing: { delay, loop } as Timing };
}

async function draw(decoded: DecodedImage, transform: Transform, markBytes: Buffer | undefined) {
  const { image, header, frames } = decoded;
  const hasAlpha = header.mode.endsWith('A');
  const deadline = performance.now() + maxSeconds * second;
  if (frames === 1) return runSteps(new Canvas(image, header, hasAlpha), { transform, markBytes }, deadline);
  // A crop that looked for its subject in each frame would jump about.
  const focus = typeof transform.focus === 'string' ? 'center' : transform.focus;
  if (isOnlyResized(transform)) return { image: resize(image, header, layOut(header, transform), focus), hasAlpha };
  return renderFrameByFrame(decoded, { transform: { ...transform, focus }, markBytes }, deadline);
}

export interface RenderInputs {
  /** What `probeImage` found in the source. */
  probed?: ImageMetadata | undefined;
  /** The picture that `transform.mark` draws. */
  mark?: Buffer | undefined;
}

/** Throws `ImageError` for a picture that is broken or beyond the limits, and `ImageBusyError` when time runs out. */
export async function renderImage(source: Buffer, transform: Transform, inputs: RenderInputs = {}): Promise<Buffer> {
  const decoded = await decodeImage(source, { animated: animates(transform.format), probed: inputs.probed });
  measureRender(decoded.header, transform);
  try {
    const result = await draw(decoded, transform, inputs.mark);
    const timing = 'timing' in result ? result.timing : {};
    return await encoders[transform.format](result, transform.quality, timing).toBuffer();
  } catch (error) {
    if (error instanceof ImageBusyError) throw error;
    throw errorMessage(error).includes('timeout') ? tooSlow() : unreadable(error);
  }
}
