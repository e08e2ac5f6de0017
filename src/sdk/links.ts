import { imageParametersOf, type LinkOptions } from './image-options.js';
import { describePicture, type Picture, type PictureOptions, type PictureSource } from './picture.js';
import { queryString } from './request.js';

export interface VideoLinks {
  hls: string;
  mp4: string;
  /** The first frame. */
  poster: string;
}

/** What Unpic asks for. Any other name is passed on as a parameter of the link. */
interface UnpicOperations {
  width?: string | number;
  height?: string | number;
  format?: string;
  quality?: string | number;
}

export interface Links {
  /** `file` is an asset id, or a link whose own parameters are kept unless `options` sets them. */
  url(file: string, options?: LinkOptions): string;
  /** For `<img srcset>`: WebP unless told otherwise. With `width` and `height`, every size keeps their ratio. A `preset` must list the widths. */
  srcset(file: string, widths: number[], options?: LinkOptions): string;
  /** Everything for a responsive `<img>`, of a picture, a PDF or a video. With `width` and `height` it crops to them. */
  picture(file: string | PictureSource, options?: PictureOptions): Picture;
  /** The streams of a video in a bucket with `video_streaming`. */
  video(assetId: string, options?: Pick<LinkOptions, 'version' | 'token'>): VideoLinks;
  /** A `transformer` for Unpic's base components. */
  unpicTransformer(src: string | URL, operations: UnpicOperations): string;
  /** A `loader` for `next/image`. */
  nextImageLoader(image: { src: string; width: number; quality?: number }): string;
}

const aliases: Record<string, string> = { w: 'width', h: 'height', fm: 'format', q: 'quality' };
const clamp = (value: number, min: number, max: number) => Math.min(max, Math.max(min, Math.round(value)));

function parametersOf({ version, token, download, ...image }: LinkOptions): URLSearchParams {
  const rest = { download: download ? 1 : undefined, token };
  return new URLSearchParams(queryString({ v: version, ...imageParametersOf(image), ...rest }));
}

/** A preset takes a width, and decides the rest itself. */
const namesPreset = (link: string): boolean => /[?&]preset=/.test(link);

/** Builds links without any request. `deliveryUrl` is the origin that files are served from. */
export function createLinks(deliveryUrl: string): Links {
  const origin = deliveryUrl.replace(/\/+$/, '');

  function url(file: string, options: LinkOptions = {}): string {
    const link = new URL(/^https?:\/\//.test(file) ? file : `${origin}/a/${file.replace(/^\/(a\/)?/, '')}`);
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
      const sized = (each: number) =>
        options.preset || namesPreset(file) ? { width: each } : { format, width: each, height: heightAt(each) };
      return widths.map((each) => `${url(file, { ...options, ...sized(each) })} ${each}w`).join(', ');
    },
    picture(file, options = {}) {
      const source = typeof file === 'string' ? { objectAssetId: file } : file;
      return describePicture((each) => url(source.objectAssetId, each), source, options);
    },
    video(assetId, { version, token } = {}) {
      const stream = (name: string) => `${origin}/v/${assetId}/${name}${queryString({ v: version, token })}`;
      return { hls: stream('master.m3u8'), mp4: stream('video.mp4'), poster: url(assetId, { version, token, at: 0 }) };
    },
    unpicTransformer(src, { width, height, format, quality, ...others }) {
      const side = (length: string | number | undefined) => (length ? clamp(Number(length), 1, 8000) : undefined);
      const link = new URL(url(String(src), { width: side(width) }));
      if (namesPreset(link.search)) return link.href;
      // As Unpic's own providers do: cut to the box without enlarging, in the best format that the browser takes.
      const usual = { fit: 'min', ...(!format && !link.searchParams.has('fm') && { auto: 'format' }) };
      const asked = Object.fromEntries(
        new URLSearchParams(queryString({ h: side(height), fm: format, q: quality, ...others })),
      );
      link.search = queryString({ ...usual, ...Object.fromEntries(link.searchParams), ...asked });
      return link.href;
    },
    // Without `fm` a transparent picture would turn into JPEG. Qualities beyond these gain nothing or ruin it.
    nextImageLoader: ({ src, width, quality = 75 }) =>
      url(src, {
        width: clamp(width, 1, 8000),
        ...(!namesPreset(src) && { format: 'webp', quality: clamp(quality, 30, 95) }),
      }),
  };
}

/** Upload URLs are on the delivery origin, so an upload knows its file's link without asking. */
export const linkFromUploadUrl = (uploadUrl: string, assetId: string): string =>
  new URL(`../a/${assetId}`, uploadUrl).href;
