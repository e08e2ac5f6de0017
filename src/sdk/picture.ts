import type { LinkOptions } from './image-options.js';
import { placeholderFrom } from './placeholder.js';

/** An entry of a listing, or a stat. With less than that, the result says less. */
export interface PictureSource {
  objectAssetId: string;
  contentType?: string;
  width?: number | null;
  height?: number | null;
  thumbhash?: string | null;
  color?: string | null;
  duration?: number | null;
  alt?: string | null;
}

export interface PictureOptions extends Omit<LinkOptions, 'dpr'> {
  /** Those of the `srcset`. With a `preset`, the ones that it lists. */
  widths?: number[];
}

/** What an `<img>` needs. */
export interface Picture {
  src: string;
  /** Empty where there is only one size, as for a preset without `widths`. */
  srcset: string;
  /** Of `src`, where they can be told. Set on the element, they keep the page from jumping. */
  width: number | undefined;
  height: number | undefined;
  /** A `data:` URL to show as the background while the picture loads. */
  placeholder: string | undefined;
  color: string | undefined;
  /** The file's alt text; empty if it has none. */
  alt: string;
}

type Sizes = Pick<Picture, 'src' | 'srcset' | 'width' | 'height'>;
type LinkTo = (options: LinkOptions) => string;

const usualWidths = [320, 480, 640, 960, 1280, 1920, 2560];
const usualWidth = 1280;
const maxSide = 8000;

const whole = (length: number): number => Math.max(1, Math.round(length));
const srcsetOf = (widths: number[], linkAt: (width: number) => string): string =>
  widths.map((width) => `${linkAt(width)} ${width}w`).join(', ');

/** A document stands for its first page, and a video for an early frame. */
function stillOf({ contentType = '', duration }: PictureSource): LinkOptions {
  if (contentType === 'application/pdf') return { page: 1 };
  return contentType.startsWith('video/') ? { at: Math.min(1, (duration ?? 0) / 2) } : {};
}

/** The size that is left for resizing, unless it takes the pixels to tell. */
function sourceSize({ width, height }: PictureSource, { rect, orient = 180, trim, page = 1 }: LinkOptions) {
  if (trim) return undefined;
  if (rect) return rect;
  if (!width || !height || page > 1) return undefined;
  return orient === 180 ? { width, height } : { width: height, height: width };
}

/** Of width to height, where the options fix it. */
function boxRatio({ width, height, aspectRatio }: LinkOptions): number | undefined {
  const [across = 0, down = 1] = aspectRatio?.split(':').map(Number) ?? [];
  return across / down || (width && height ? width / height : undefined);
}

/** Only the server knows a preset's shape, so `width` and `height` are passed through as they are given. */
function throughPreset(linkTo: LinkTo, { widths = [], width, height, ...options }: PictureOptions): Sizes {
  const linkAt = (each: number | undefined) => linkTo({ ...options, width: each });
  return { src: linkAt(widths.find((each) => each === width)), srcset: srcsetOf(widths, linkAt), width, height };
}

function resized(linkTo: LinkTo, source: PictureSource, { widths, ...given }: PictureOptions): Sizes {
  const box = boxRatio(given);
  const fit = given.fit ?? (box ? 'crop' : 'max');
  const options: LinkOptions = { ...stillOf(source), ...(!given.format && { auto: ['format'] }), ...given, fit };
  const size = sourceSize(source, options);
  const fillsBox = box !== undefined && !/^(contain|inside|outside|max|clip)$/.test(fit);
  const ratio = fillsBox ? box : size && size.width / size.height;
  // Without a shape, a height cannot be turned into the widths of a srcset.
  if (given.height && !ratio) return { src: linkTo(options), srcset: '', width: undefined, height: undefined };

  const margin = fillsBox ? 0 : 2 * (given.pad ?? 0);
  const heightAt = (width: number) => ratio && whole((width - margin) / ratio) + margin;
  const linkAt = (width: number) =>
    linkTo({ ...options, width, height: fillsBox && !given.aspectRatio ? heightAt(width) : undefined });
  // Pixels beyond the source's own would only be more to download.
  const sharpest = size && ratio ? whole(Math.min(size.width, size.height * ratio)) + margin : maxSide;
  const asked = [given.width, given.height && ratio && whole((given.height - margin) * ratio) + margin].filter(
    Boolean,
  ) as number[];
  const mayGrow = asked.length > 0 && !/^(contain|inside|outside|max|min)$/.test(fit);
  const width = Math.min(...(asked.length > 0 ? asked : [usualWidth]), mayGrow ? maxSide : sharpest);
  const largest = Math.max(width, Math.min(2 * width, sharpest, Math.floor(maxSide * Math.min(1, ratio ?? 1))));
  const smaller = usualWidths.filter(
    (each) => each < largest && Math.min(each, heightAt(each) ?? each) > 2 * (given.pad ?? 0),
  );
  const steps = widths ?? [...new Set([...smaller, width, largest])].sort((a, b) => a - b);
  return {
    src: linkAt(width),
    srcset: srcsetOf(steps, linkAt),
    width: ratio ? width : given.width,
    height: heightAt(width),
  };
}

export function describePicture(linkTo: LinkTo, source: PictureSource, options: PictureOptions): Picture {
  return {
    ...(options.preset ? throughPreset(linkTo, options) : resized(linkTo, source, options)),
    placeholder: source.thumbhash ? placeholderFrom(source.thumbhash) : undefined,
    color: source.color ?? undefined,
    alt: source.alt ?? '',
  };
}
