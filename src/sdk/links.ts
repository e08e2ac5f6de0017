import { queryString } from './request.js';

export interface ImageOptions {
  width?: number;
  height?: number;
  fit?: 'contain' | 'cover' | 'inside' | 'outside';
  /** A resized image is JPEG unless this is given. `auto` picks by the browser's `Accept`. */
  format?: 'auto' | 'avif' | 'webp' | 'jpg' | 'png';
  /** 30 to 95. */
  quality?: number;
  dpr?: number;
  allowUpscale?: boolean;
  focus?: 'center' | 'auto';
  /** Each from 0 to 1, with `fit: 'cover'`. */
  focalPoint?: { x: number; y: number };
  preset?: string;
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

export interface Links {
  /** `file` is an asset id, or a link whose own parameters are kept unless `options` sets them. */
  url(file: string, options?: LinkOptions): string;
  /** For `<img srcset>`: WebP unless told otherwise. With `width` and `height`, every size keeps their ratio. */
  srcset(file: string, widths: number[], options?: LinkOptions): string;
  /** A `loader` for `next/image`. */
  nextImageLoader(image: { src: string; width: number; quality?: number }): string;
}

const aliases: Record<string, string> = { w: 'width', h: 'height', fm: 'format', q: 'quality' };
const clamp = (value: number, min: number, max: number) => Math.min(max, Math.max(min, Math.round(value)));

function parametersOf(options: LinkOptions): URLSearchParams {
  const { version, token, width, height, fit, format, quality, dpr, allowUpscale, focus, focalPoint, preset } = options;
  const image = { w: width, h: height, fit, fm: format, q: quality, dpr, allowUpscale, focus, preset };
  const rest = { 'fp-x': focalPoint?.x, 'fp-y': focalPoint?.y, download: options.download ? 1 : undefined, token };
  return new URLSearchParams(queryString({ v: version, ...image, ...rest }));
}

/** Builds links without any request. `deliveryUrl` is the origin that files are served from. */
export function createLinks(deliveryUrl: string): Links {
  function url(file: string, options: LinkOptions = {}): string {
    const link = new URL(
      /^https?:\/\//.test(file) ? file : `${deliveryUrl.replace(/\/+$/, '')}/a/${file.replace(/^\/(a\/)?/, '')}`,
    );
    if (options.filename) {
      const name = encodeURIComponent(options.filename);
      link.pathname = link.pathname.replace(/(\/a\/[\da-f-]{36})(\/.*)?$/i, `$1/${name}`);
    }
    for (const [name, value] of parametersOf(options)) {
      link.searchParams.delete(aliases[name] ?? name);
      link.searchParams.set(name, value);
    }
    return link.href;
  }
  return {
    url,
    srcset(file, widths, { width, height, format = 'webp', ...options } = {}) {
      const heightAt = (each: number) => (width && height ? clamp((each * height) / width, 1, 8000) : undefined);
      return widths
        .map((each) => `${url(file, { ...options, format, width: each, height: heightAt(each) })} ${each}w`)
        .join(', ');
    },
    // Without `fm` a transparent picture would turn into JPEG, and Next's qualities run from 1 to 100.
    nextImageLoader: ({ src, width, quality = 75 }) =>
      url(src, { width: clamp(width, 1, 8000), format: 'webp', quality: clamp(quality, 30, 95) }),
  };
}

/** Upload URLs are on the delivery origin, so an upload knows its file's link without asking. */
export const linkFromUploadUrl = (uploadUrl: string, assetId: string): string =>
  new URL(`../a/${assetId}`, uploadUrl).href;
