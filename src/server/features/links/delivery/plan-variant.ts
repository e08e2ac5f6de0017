import { createHash } from 'node:crypto';
import type { FocalPoint } from '../../../../contract/delivery.js';
import type { ImageMetadata } from '../../../../contract/files.js';
import type { ImageParameters } from '../../../../contract/image-parameters.js';
import { outputSize, type Transform } from '../../../platform/images/index.js';
import { chooseFormat } from './choose-format.js';
import { editsOf, shapeOf } from './plan-transform.js';

const defaultQuality = 82;
const compressedQuality = 45;

export const thumbnail = { width: 480, format: 'webp', quality: defaultQuality } as const;

export interface Subject {
  header: ImageMetadata | undefined;
  savedFocus: FocalPoint | undefined;
  /** The modern formats that the browser takes. */
  accepted: string[];
}

/** Resolves image parameters for one picture and one browser. */
export function planTransform(
  parameters: ImageParameters,
  { header, savedFocus, accepted }: Subject,
): { transform: Transform; usesSavedFocus: boolean } {
  const { shape, usesSavedFocus } = shapeOf(parameters, savedFocus);
  const quality = parameters.q ?? (parameters.auto?.includes('compress') ? compressedQuality : defaultQuality);
  const unencoded = { ...shape, ...editsOf(parameters), quality };
  const countPixels = (source: ImageMetadata) => {
    const { width, height } = outputSize(source, { ...unencoded, format: 'avif' });
    return width * height;
  };
  const format = chooseFormat({ parameters, header, accepted, countPixels });
  return { transform: { ...unencoded, format }, usesSavedFocus };
}

/**
 * What a variant is stored under. `inputs` names what else decides its bytes, such as a watermark's revision. The part
 * before the digest is all that a classic link has, and must stay as it is for stored variants to be found.
 */
export function variantKey(transform: Transform, inputs: Record<string, string | undefined>): string {
  const { width, height, scale, fit = 'max', focus, allowUpscale, format, quality, ...rest } = transform;
  const aim = typeof focus === 'object' ? `${focus.x}:${focus.y}` : focus;
  const fitting = fit === 'max' ? '' : `${aim}/${fit === 'cover' ? (allowUpscale ? 'any' : '2x') : fit}`;
  const key = [width, height, scale, fitting, format, format === 'png' || format === 'gif' ? '' : quality].join(',');
  const more = JSON.stringify({ ...rest, inputs: Object.values(inputs).some(Boolean) ? inputs : undefined });
  return more === '{}' ? key : `${key},${createHash('sha256').update(more).digest('base64url')}`;
}
