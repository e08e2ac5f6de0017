import type { FocalPoint } from '../../../contract/delivery.js';
import { ImageError } from './engine.js';
import type { Area, Length, Offset, OutputFormat, Placement, Region, Size, Transform } from './transform.js';

/** The longest side that may be asked for. */
export const maxSide = 8000;
const longestEncodable: Record<OutputFormat, number> = {
  jpeg: 65_500,
  png: 1e6,
  webp: 16_383,
  avif: 16_384,
  gif: 65_535,
};

const longest = ({ width, height }: Size): number => Math.max(width, height);

export const scaled = ({ width, height }: Size, factor: number): Size => ({
  width: Math.max(1, Math.round(width * factor)),
  height: Math.max(1, Math.round(height * factor)),
});

const grown = ({ width, height }: Size, margin: number): Size => ({
  width: width + 2 * margin,
  height: height + 2 * margin,
});

/** The factor that makes `size` just fit within `box`. */
export const factorToFit = (size: Size, box: Size): number =>
  Math.min(box.width / size.width, box.height / size.height);

export const pixelsOf = (length: Length, side: number): number =>
  'pixels' in length ? length.pixels : Math.round(length.share * side);

/** The part of a picture that a region names. What lies beyond the edges is cut off. */
export function areaOf(region: Region, picture: Size): Area {
  const along = (offset: Offset, length: Length, side: number) => {
    const wanted = Math.max(1, Math.min(side, pixelsOf(length, side)));
    const start = 'align' in offset ? Math.round(offset.align * (side - wanted)) : pixelsOf(offset, side);
    if (start >= side) throw new ImageError(`rect lies outside the image of ${picture.width}x${picture.height} pixels`);
    return { start, length: Math.min(wanted, side - start) };
  };
  const across = along(region.left, region.width, picture.width);
  const down = along(region.top, region.height, picture.height);
  return { left: across.start, top: down.start, width: across.length, height: down.length };
}

/** The smallest upright box around a rotated picture. */
export function rotatedBounds({ width, height }: Size, degrees: number): Size {
  const sin = Math.abs(Math.sin((degrees * Math.PI) / 180));
  const cos = Math.abs(Math.cos((degrees * Math.PI) / 180));
  return scaled({ width: width * cos + height * sin, height: width * sin + height * cos }, 1);
}

/** The size that is left for resizing. A trim, which takes the pixels to tell, can only make it smaller. */
export function sizeBeforeResize(source: Size, { orient, region, rotation }: Omit<Transform, 'format'>): Size {
  const oriented = rotatedBounds(source, orient ?? 0);
  const { width, height } = region ? areaOf(region, oriented) : oriented;
  return rotation?.pivots ? rotatedBounds({ width, height }, rotation.degrees) : { width, height };
}

/** The sides that were asked for, with `ratio` supplying what is missing, less the padding. */
function boxOf(source: Size, { width, height, ratio, scale = 1, pad = 0, fit }: Transform): Partial<Size> {
  const inner = (side: number | undefined) => side && Math.max(1, side - 2 * pad);
  if (!ratio) return { width: inner(width), height: inner(height) } as Partial<Size>;
  const shape = { width: ratio, height: 1 };
  const asked = { width: width ?? Number.POSITIVE_INFINITY, height: height ?? Number.POSITIVE_INFINITY };
  // Without a side, the box lies just within the picture, or for padding just around it.
  const natural = fit === 'fill' || fit === 'fillmax' ? 1 / factorToFit(source, shape) : factorToFit(shape, source);
  const factor = width || height ? factorToFit(shape, asked) : natural * scale;
  const box = scaled(shape, Math.min(factor, Math.max(maxSide, longest(source)) / longest(shape)));
  return width || height ? ({ width: inner(box.width), height: inner(box.height) } as Size) : box;
}

export interface Layout {
  /** What the picture is resized, and perhaps cut, to. */
  picture: Size;
  isCropped: boolean;
  /** The picture with its padding. */
  canvas: Size;
}

function wantedLayout(source: Size, transform: Transform): Layout {
  const { fit = 'max', scale = 1, pad = 0, allowUpscale } = transform;
  const { width, height } = boxOf(source, transform);
  const layout = (picture: Size, isCropped: boolean, box = picture) => ({
    picture,
    isCropped,
    canvas: grown(box, pad),
  });
  const caps: Partial<Record<typeof fit, number>> = { max: 1, fillmax: 1, min: 1, ...(!allowUpscale && { cover: 2 }) };
  const growth = caps[fit] ?? Number.POSITIVE_INFINITY;

  const box = width && height ? { width, height } : undefined;
  if (box && (fit === 'scale' || fit === 'crop')) return layout(box, fit === 'crop');
  if (box && fit === 'min') return layout(scaled(box, Math.min(1, factorToFit(box, source))), true);
  if (box && fit === 'cover') {
    const capped = (side: keyof Size) => Math.min(box[side], source[side] * growth);
    return layout({ width: capped('width'), height: capped('height') }, true);
  }
  const ratios = [width && width / source.width, height && height / source.height].filter(Boolean) as number[];
  const factor = ratios.length > 0 ? Math.min(...ratios, growth) : scale;
  const picture = scaled(source, Math.min(factor, Math.max(1, maxSide / longest(source))));
  return layout(picture, false, fit === 'fill' || fit === 'fillmax' ? box : undefined);
}

/** The sizes of the result, for a picture that is ready to be resized. A side too long for the format is fitted. */
export function layOut(source: Size, transform: Transform): Layout {
  const { picture, isCropped, canvas } = wantedLayout(source, transform);
  const factor = Math.min(1, longestEncodable[transform.format] / longest(canvas));
  return { picture: scaled(picture, factor), isCropped, canvas: scaled(canvas, factor) };
}

/** The size of the result, before any `finalWidth`. */
export const outputSize = (source: Size, transform: Transform): Size =>
  layOut(sizeBeforeResize(source, transform), transform).canvas;

/** The place of a window within a picture, as nearly centred on a point as the edges allow. */
export function windowAround({ x, y }: FocalPoint, window: Size, picture: Size): Area {
  const start = (at: number, side: keyof Size) =>
    Math.max(0, Math.min(picture[side] - window[side], Math.round(at * picture[side] - window[side] / 2)));
  return { width: window.width, height: window.height, left: start(x, 'width'), top: start(y, 'height') };
}

/** The space that an overlay may take. Padding gives way before it would leave less than half of a side. */
export function spaceWithin(picture: Size, { pad }: Placement): Area {
  const left = Math.min(pad, Math.floor(picture.width / 4));
  const top = Math.min(pad, Math.floor(picture.height / 4));
  return { left, top, width: picture.width - 2 * left, height: picture.height - 2 * top };
}

/** The top left corner of an overlay that fits within `space`. */
export const cornerOf = (overlay: Size, space: Area, { x, y }: Placement): Pick<Area, 'left' | 'top'> => ({
  left: space.left + Math.round(x * (space.width - overlay.width)),
  top: space.top + Math.round(y * (space.height - overlay.height)),
});
