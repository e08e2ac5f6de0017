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

export const isAvifSequence = (bytes: Buffer): boolean => bytes.toString('latin1', 4, 12) === 'ftypavis';

/** An animated AVIF also holds its first frame as a still, which libvips reads only under a still's brand. */
function asStill(bytes: Buffer): Buffer {
  if (!isAvifSequence(bytes)) return bytes;
  const still = Buffer.from(bytes);
  still.write('avif', 8);
  return still;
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
  // Phones write JPEGs that decoders complain of, so there only missing data counts. Other decoders' errors
  // would leave black in place of the pixels.
  const failOn = bytes[0] === 0xff && bytes[1] === 0xd8 ? 'truncated' : 'error';
  // Callers check the pixels.
  return (await engine)(asStill(bytes), { limitInputPixels: false, failOn, ...options });
}
