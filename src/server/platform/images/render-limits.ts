import type { ImageMetadata } from '../../../contract/files.js';
import { ImageError, maxPixels, requirePixels } from './engine.js';
import { outputSize, rotatedBounds, sizeBeforeResize } from './geometry.js';
import type { OutputFormat, Size, Transform } from './transform.js';

/** The AVIF encoder needs far more memory for a pixel than the others. A 4K frame fits. */
export const maxAvifPixels = 9_000_000;
/** For an animation that is more than resized, whose frames are rendered one by one. */
const maxEditedFrames = 500;

/** Rough bytes for a pixel: some decoders and encoders hold the picture several times over. */
const decodingCost: Record<string, number> = { HEIC: 14, AVIF: 14, BMP: 8 };
const encodingCost: Record<string, number> = { avif: 60, webp: 12 };
/** A step holds its input and its result. */
const stepCost = 8;

export const animates = (format: OutputFormat): boolean => format === 'webp' || format === 'gif';

const resizing = new Set(['width', 'height', 'ratio', 'scale', 'fit', 'allowUpscale', 'focus', 'format', 'quality']);

export const isOnlyResized = (transform: Transform): boolean =>
  !transform.fit?.startsWith('fill') &&
  Object.entries(transform).every(([name, value]) => value === undefined || resizing.has(name));

type Picture = Size & Pick<ImageMetadata, 'animated' | 'frames'>;

/** The pixels that a render reads and writes. Throws `ImageError` if it is beyond a limit. */
export function measureRender(source: Picture, transform: Transform): { read: number; written: number } {
  const frames = source.animated && animates(transform.format) ? source.frames : 1;
  requirePixels(source.width, source.height, frames);
  if (frames > 1 && transform.trim) throw new ImageError('trim does not work on an animation');
  if (frames > maxEditedFrames && !isOnlyResized(transform)) {
    throw new ImageError(`An animation of more than ${maxEditedFrames} frames can only be resized and cropped`);
  }
  const { rotation, ...unrotated } = transform;
  const turned = rotatedBounds(sizeBeforeResize(source, unrotated), rotation?.degrees ?? 0);
  requirePixels(turned.width, turned.height, frames);
  const { width, height } = outputSize(source, transform);
  requirePixels(width, height, frames, transform.format === 'avif' ? maxAvifPixels : maxPixels);
  const read = Math.max(source.width * source.height, turned.width * turned.height);
  return { read: read * frames, written: width * height * frames };
}

/** An estimate in bytes, without those of the files themselves. Throws as `measureRender` does. */
export function memoryForRender(source: ImageMetadata, transform: Transform, mark?: ImageMetadata): number {
  const { read, written } = measureRender(source, transform);
  const { orient, region, trim, rotation, format } = transform;
  const costOfRead = (picture: ImageMetadata) => decodingCost[picture.format] ?? 4;
  return (
    read * (costOfRead(source) + (orient || region || trim || rotation ? stepCost : 0)) +
    written * ((encodingCost[format] ?? 6) + (isOnlyResized(transform) ? 0 : stepCost)) +
    (mark ? mark.width * mark.height * costOfRead(mark) : 0)
  );
}
