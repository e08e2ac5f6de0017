import type { Sharp, SharpOptions } from 'sharp';

/** The most pixels, over all frames, that a picture may have and still be decoded. */
export const maxPixels = 100_000_000;

/** How long one step of decoding or rendering may run. */
export const maxSeconds = 30;

/** Why a picture cannot be processed, in words fit for the caller. */
export class ImageError extends Error {}

/** There is no time for a picture now. The same request may work later. */
export class ImageBusyError extends Error {}

export function requirePixels(width: number, height: number, frames = 1, limit = maxPixels): void {
  if (width * height * frames <= limit) return;
  const size = `${width}x${height} pixels${frames > 1 ? ` in ${frames} frames` : ''}`;
  throw new ImageError(`An image of ${size} is beyond the limit of ${limit / 1e6} megapixels`);
}

let engine: Promise<(input: Buffer, options: SharpOptions) => Sharp> | undefined;

/** libvips is loaded on first use, which keeps an idle server small. */
export async function openImage(bytes: Buffer, options: SharpOptions = {}): Promise<Sharp> {
  engine ??= import('sharp').then(({ default: sharp }) => {
    // Each picture is seen once, and whole pictures in parallel beat the threads of one.
    sharp.cache(false);
    sharp.concurrency(1);
    return sharp;
  });
  // Phones write JPEGs that decoders warn about, so only missing data is an error. Callers check the pixels.
  return (await engine)(bytes, { limitInputPixels: false, failOn: 'truncated', ...options });
}
