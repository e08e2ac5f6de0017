type Side = 'top' | 'bottom' | 'left' | 'right';
type Row = 'top' | 'middle' | 'bottom';
type Column = 'left' | 'center' | 'right';
export type Alignment = Row | Column | `${Row},${Column}`;

export interface WatermarkOptions {
  assetId: string;
  /** `bottom,right` unless given. */
  align?: Alignment;
  pad?: number;
  /** In pixels. */
  width?: number;
  /** As a percentage of the image's width. */
  scale?: number;
  /** Opacity, 1 to 100. */
  alpha?: number;
}

export interface TextOptions {
  content: string;
  size?: number;
  color?: string;
  /** `bottom,right` unless given. */
  align?: Alignment;
  pad?: number;
}

/** Colours are CSS names, or hex digits as RGB, ARGB, RRGGBB or AARRGGBB. */
export interface ImageOptions {
  width?: number;
  height?: number;
  fit?: 'contain' | 'cover' | 'inside' | 'outside' | 'crop' | 'clip' | 'max' | 'min' | 'scale' | 'fill' | 'fillmax';
  /** `auto` picks by the browser's `Accept`. */
  format?: 'auto' | 'avif' | 'webp' | 'jpg' | 'png' | 'gif';
  /** 1 to 100. */
  quality?: number;
  dpr?: number;
  allowUpscale?: boolean;
  focus?: 'center' | 'auto';
  /** Each from 0 to 1, with a fit that crops. */
  focalPoint?: { x: number; y: number };
  preset?: string;

  auto?: ('format' | 'compress')[];
  /** What a crop keeps. */
  crop?: Side | `${'top' | 'bottom'},${'left' | 'right'}` | 'entropy' | 'focalpoint';
  /** Such as `16:9`. */
  aspectRatio?: string;
  /** The part of the source to use, in its pixels. */
  rect?: { x: number; y: number; width: number; height: number };
  /** Removes a border of one colour. */
  trim?: boolean;
  /** Turns the image clockwise. */
  orient?: 90 | 180 | 270;
  /** Rotates the image counter-clockwise within its frame, in degrees. */
  rotate?: number;
  flip?: 'h' | 'v' | 'hv';
  /** -100 to 100. */
  saturation?: number;
  /** 0 to 100. */
  sharpen?: number;
  /** 0 to 2000. */
  blur?: number;
  pad?: number;
  background?: string;
  /** One radius, or top left, top right, bottom left and bottom right. */
  cornerRadius?: number | [number, number, number, number];
  watermark?: WatermarkOptions;
  text?: TextOptions;
  /** Of a PDF, from 1. */
  page?: number;
  /** The frame of a video, in seconds. */
  at?: number;
}

export interface LinkOptions extends ImageOptions {
  /** Pins the link to one revision. */
  version?: number;
  /** Opens a private file. */
  token?: string;
  /** A readable last part for the URL; it does not change what is served. */
  filename?: string;
  download?: boolean;
}

/** The options under the names that links take. Those that are not set are undefined. */
export function imageParametersOf(options: ImageOptions): Record<string, unknown> {
  const { fit, dpr, allowUpscale, focus, preset, crop, rect, orient, flip, blur, pad, page, at } = options;
  const { watermark: mark, text } = options;
  return {
    w: options.width,
    h: options.height,
    fit,
    fm: options.format,
    q: options.quality,
    dpr,
    allowUpscale,
    focus,
    preset,
    'fp-x': options.focalPoint?.x,
    'fp-y': options.focalPoint?.y,
    auto: options.auto?.join() || undefined,
    crop,
    ar: options.aspectRatio,
    rect: rect && [rect.x, rect.y, rect.width, rect.height].map(Math.round).join(),
    trim: options.trim ? 'auto' : undefined,
    orient,
    rot: options.rotate,
    flip,
    sat: options.saturation,
    sharp: options.sharpen,
    blur,
    pad,
    bg: options.background,
    'corner-radius': options.cornerRadius?.toString(),
    mark: mark?.assetId,
    'mark-align': mark?.align,
    'mark-pad': mark?.pad,
    'mark-w': mark?.width,
    'mark-scale': mark?.scale,
    'mark-alpha': mark?.alpha,
    txt: text?.content,
    'txt-size': text?.size,
    'txt-color': text?.color,
    'txt-align': text?.align,
    'txt-pad': text?.pad,
    page,
    at,
  };
}
