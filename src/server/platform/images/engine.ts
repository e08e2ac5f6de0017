import type { Sharp, SharpOptions } from 'sharp';

/** The most pixels, over all frames, that a picture may have and still be decoded. */
export const maxPixels = 100_000_000;

/** Why a picture cannot be processed, in words fit for the caller. */
export class ImageError extends Error {}

let engine: Promise<(input: Buffer, options: SharpOptions) => Sharp> | undefined;

/** libvips is loaded on first use, which keeps an idle server small. */
export async function openImage(bytes: Buffer, options: SharpOptions = {}): Promise<Sharp> {
  engine ??= import('sharp').then(({ default: sharp }) => {
    // Each picture is seen once, and whole pictures in parallel beat the threads of one.
    sharp.cache(false);
    sharp.concurrency(1);
    return sharp;
  });
  return (await engine)(bytes, { limitInputPixels: maxPixels, failOn: 'truncated', ...options });
}
