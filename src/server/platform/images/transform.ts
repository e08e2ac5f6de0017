import type { FocalPoint } from '../../../contract/delivery.js';

export type OutputFormat = 'jpeg' | 'png' | 'webp' | 'avif' | 'gif';

export interface Size {
  width: number;
  height: number;
}

export interface Area extends Size {
  left: number;
  top: number;
}

export interface Colour {
  r: number;
  g: number;
  b: number;
  /** 0 to 1. */
  alpha: number;
}

/** Pixels, or a share of the picture's side. */
export type Length = { pixels: number } | { share: number };

/** A place along a side: a distance from its start, or an alignment from 0 (start) to 1 (end). */
export type Offset = Length | { align: number };

export interface Region {
  left: Offset;
  top: Offset;
  width: Length;
  height: Length;
}

/** Where something lies on the picture: 0, 0.5 or 1 along each side, kept `pad` pixels from the edges. */
export interface Placement extends FocalPoint {
  pad: number;
}

/**
 * How the picture meets the box. `max` and `clip` fit it within, `fillmax` and `fill` also pad it to the box, `min`,
 * `cover` and `crop` cut it to the box, and `scale` stretches it. `max`, `fillmax` and `min` never enlarge, and
 * `cover` at most doubles each side.
 */
export type Fit = 'max' | 'clip' | 'fillmax' | 'fill' | 'min' | 'cover' | 'crop' | 'scale';

/** What to do to a picture. Lengths are in pixels of the result, except those of `region`. */
export interface Transform {
  /** A clockwise turn. */
  orient?: 90 | 180 | 270 | undefined;
  region?: Region | undefined;
  /** Without a colour, that of the top left pixel. */
  trim?: { colour?: Colour | undefined; tolerance: number } | undefined;
  /** Counter-clockwise. Unless it `pivots`, the picture is zoomed to fill the frame that it had. */
  rotation?: { degrees: number; pivots: boolean } | undefined;

  width?: number | undefined;
  height?: number | undefined;
  /** Of width to height. It shapes the box. */
  ratio?: number | undefined;
  /** Scales a picture for which no side is given. */
  scale?: number | undefined;
  /** `max` unless given. */
  fit?: Fit | undefined;
  /** Lets `cover` enlarge without a cap. */
  allowUpscale?: boolean | undefined;
  /** What a crop keeps. */
  focus?: 'center' | 'auto' | 'entropy' | FocalPoint | undefined;
  /** On every side, within the box where there is one. */
  pad?: number | undefined;

  flip?: 'h' | 'v' | 'hv' | undefined;
  /** -100 to 100. */
  saturation?: number | undefined;
  /** 0 to 100. */
  sharpen?: number | undefined;
  /** 0 to 2000. */
  blur?: number | undefined;
  text?: (Placement & { content: string; size: number; colour: Colour }) | undefined;
  mark?: (Placement & { width: Length | undefined; scale: number; opacity: number }) | undefined;
  /** Top left, top right, bottom left, bottom right. */
  cornerRadii?: number[] | undefined;
  background?: Colour | undefined;
  /** Shrinks the finished picture, overlays and all, to at most this width. */
  finalWidth?: number | undefined;

  format: OutputFormat;
  quality: number;
}

export const isCropping = (fit: Fit | undefined): boolean => fit === 'min' || fit === 'cover' || fit === 'crop';
