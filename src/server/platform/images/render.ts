import type { Sharp } from 'sharp';
import type { ImageMetadata } from '../../../contract/files.js';
import { errorMessage } from '../errors.js';
import { decodeImage } from './decode.js';
import { ImageBusyError, maxPixels, requirePixels } from './engine.js';
import { type OutputFormat, outputSize, type Size, scaled, type Transform, windowAround } from './geometry.js';
import { unreadable } from './header.js';

/** The AVIF encoder needs far more memory for a pixel than the others. A 4K frame fits. */
export const maxAvifPixels = 9_000_000;

const animates = (format: OutputFormat): boolean => format === 'webp' || format === 'gif';

export interface Picture extends Size {
  animated: boolean;
  frames: number;
}

/** The pixels that a render reads and writes. Throws `ImageError` if either is beyond its limit. */
export function measureRender(source: Picture, transform: Transform): { read: number; written: number } {
  const frames = source.animated && animates(transform.format) ? source.frames : 1;
  const { width, height } = outputSize(source, transform);
  requirePixels(source.width, source.height, frames);
  requirePixels(width, height, frames, transform.format === 'avif' ? maxAvifPixels : maxPixels);
  return { read: source.width * source.height * frames, written: width * height * frames };
}

function resize(image: Sharp, source: Size, transform: Transform, frames: number): Sharp {
  const size = outputSize(source, transform);
  const focus = transform.width && transform.height ? transform.cover?.focus : undefined;
  if (!focus) return image.resize({ ...size, fit: 'fill' });
  // Attention cannot look at several frames, and would have to hold a long strip whole after enlarging it.
  const factor = Math.max(size.width / source.width, size.height / source.height);
  const covering = scaled(source, factor);
  if (focus === 'auto' && frames === 1 && covering.width * covering.height <= maxPixels) {
    return image.resize({ ...size, fit: 'cover', position: 'attention' });
  }
  const point = typeof focus === 'string' ? { x: 0.5, y: 0.5 } : focus;
  if (factor > 1)
    return image.extract(windowAround(point, scaled(size, 1 / factor), source)).resize({ ...size, fit: 'fill' });
  // Shrinking first lets the decoder skip most of the work.
  return image.resize({ ...covering, fit: 'fill' }).extract(windowAround(point, size, covering));
}

/** Low efforts: a visitor is waiting, and higher ones save only a few percent. */
const encoders: Record<OutputFormat, (image: Sharp, quality: number, hasAlpha: boolean) => Sharp> = {
  jpeg: (image, quality, hasAlpha) => image.flatten(hasAlpha && { background: '#ffffff' }).jpeg({ quality }),
  png: (image) => image.png(),
  gif: (image) => image.gif({ effort: 1 }),
  webp: (image, quality) => image.webp({ quality, effort: 2 }),
  // AVIF's scale is steeper: its 57 looks like the 82 of the others.
  avif: (image, quality) => image.avif({ quality: Math.round(quality * 0.7), effort: 1, chromaSubsampling: '4:2:0' }),
};

export async function renderImage(source: Buffer, transform: Transform, probed?: ImageMetadata): Promise<Buffer> {
  const { image, header, frames } = await decodeImage(source, { animated: animates(transform.format), probed });
  measureRender(header, transform);
  const resized = resize(image, header, transform, frames);
  try {
    return await encoders[transform.format](resized, transform.quality, header.mode.endsWith('A')).toBuffer();
  } catch (error) {
    throw errorMessage(error).includes('timeout')
      ? new ImageBusyError('The image took too long to render')
      : unreadable(error);
  }
}
