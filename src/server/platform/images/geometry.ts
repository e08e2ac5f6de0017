import type { FocalPoint } from '../../../contract/delivery.js';

export type OutputFormat = 'jpeg' | 'png' | 'webp' | 'avif' | 'gif';

export interface Size {
  width: number;
  height: number;
}

export interface Transform {
  width?: number | undefined;
  height?: number | undefined;
  /** Scales a picture for which no side is given. */
  scale?: number | undefined;
  /** Fills the box and crops the rest. Without it the picture fits within the box and never grows. */
  cover?: { focus: 'center' | 'auto' | FocalPoint; allowUpscale: boolean } | undefined;
  format: OutputFormat;
  quality: number;
}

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

function wantedSize(source: Size, { width, height, scale = 1, cover }: Omit<Transform, 'format'>): Size {
  const growth = cover ? (cover.allowUpscale ? Number.POSITIVE_INFINITY : 2) : 1;
  if (cover && width && height) {
    return { width: Math.min(width, source.width * growth), height: Math.min(height, source.height * growth) };
  }
  const ratios = [width && width / source.width, height && height / source.height].filter(Boolean) as number[];
  const factor = ratios.length > 0 ? Math.min(...ratios, growth) : scale;
  return scaled(source, Math.min(factor, Math.max(1, maxSide / longest(source))));
}

/** The size of the result. A side too long for the format is fitted. */
export function outputSize(source: Size, transform: Transform): Size {
  const wanted = wantedSize(source, transform);
  return scaled(wanted, Math.min(1, longestEncodable[transform.format] / longest(wanted)));
}

/** The place of a window within a picture, as nearly centred on a point as the edges allow. */
export function windowAround({ x, y }: FocalPoint, window: Size, picture: Size): Size & { left: number; top: number } {
  const start = (at: number, side: keyof Size) =>
    Math.max(0, Math.min(picture[side] - window[side], Math.round(at * picture[side] - window[side] / 2)));
  return { ...window, left: start(x, 'width'), top: start(y, 'height') };
}
