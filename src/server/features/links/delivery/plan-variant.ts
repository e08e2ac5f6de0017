import type { FocalPoint, ImageParameters } from '../../../../contract/delivery.js';
import type { ImageMetadata } from '../../../../contract/files.js';
import { maxAvifPixels, type OutputFormat, outputSize, type Transform } from '../../../platform/images/index.js';
import type { Source } from './find-source.js';

export interface VariantPlan {
  /** The resolved parameters, so that two spellings of one transform share a variant. */
  key: string;
  transform: Transform;
  usesSavedFocus?: boolean;
}

const defaultQuality = 82;

/** It has a key of its own and counts toward no limit, so that visitors cannot crowd it out. */
export const thumbnailPlan: VariantPlan = {
  key: 'thumbnail',
  transform: { width: 480, format: 'webp', quality: defaultQuality },
};

/** Undefined where the picture's header could not be read. */
export const pictureOf = (source: Source): ImageMetadata | undefined => JSON.parse(source.metadata).image;

export const roundFocalPoint = ({ x, y }: FocalPoint): FocalPoint => ({
  x: Number(x.toFixed(4)),
  y: Number(y.toFixed(4)),
});

/** The smallest format that the browser takes and that keeps transparency and animation. */
function negotiate(
  picture: ImageMetadata | undefined,
  transform: Omit<Transform, 'format'>,
  accepted: string[],
): OutputFormat {
  if (picture?.animated) return accepted.includes('webp') ? 'webp' : 'gif';
  if (picture && accepted.includes('avif')) {
    const { width, height } = outputSize(picture, { ...transform, format: 'avif' });
    if (width * height <= maxAvifPixels) return 'avif';
  }
  if (accepted.includes('webp')) return 'webp';
  return picture?.mode.endsWith('A') ? 'png' : 'jpeg';
}

function focusOf(source: Source, { w, h, focus, 'fp-x': x, 'fp-y': y }: ImageParameters) {
  // With one side given nothing is cropped.
  if (!w || !h) return { focus: 'center' as const };
  if (focus === 'auto') return { focus };
  if (x !== undefined && y !== undefined) return { focus: roundFocalPoint({ x, y }) };
  if (source.focal_x === null || source.focal_y === null) return { focus: 'center' as const };
  return { focus: { x: source.focal_x, y: source.focal_y }, isSaved: true };
}

/** Resolves a link's image parameters for one file and one browser. */
export function planVariant(source: Source, parameters: ImageParameters, accepted: string[]): VariantPlan {
  const { w, h, fit, fm = 'jpg', q = defaultQuality, dpr = 1, allowUpscale = false } = parameters;
  const { focus, isSaved = false } = focusOf(source, parameters);
  const cover = fit === 'cover' && (w || h) ? { focus, allowUpscale } : undefined;
  const shape = { width: w, height: h, scale: w || h ? 1 : dpr, cover, quality: q };
  const format = fm === 'auto' ? negotiate(pictureOf(source), shape, accepted) : fm === 'jpg' ? 'jpeg' : fm;
  const crop =
    cover && [typeof focus === 'string' ? focus : `${focus.x}:${focus.y}`, allowUpscale ? 'any' : '2x'].join('/');
  const key = [w, h, shape.scale, crop, format, format === 'png' || format === 'gif' ? '' : q].join(',');
  return { key, transform: { ...shape, format }, usesSavedFocus: isSaved && cover !== undefined };
}
