import type { Sharp } from 'sharp';
import type { ImageMetadata } from '../../../contract/files.js';
import { second } from '../clock.js';
import { startThread } from '../threads.js';
import type { DecodeRequest } from './decode-worker.js';
import { ImageBusyError, maxSeconds, openImage, requirePixels } from './engine.js';
import { type ImageHeader, largestIcon, readHeader, unreadable } from './header.js';
import { heifProfile, withJpegProfile, withPngProfile } from './stated-colour.js';
import { asTiff } from './tiff.js';

/** These pictures are held whole, more than once. A 48-megapixel photo still fits. */
const pixelLimit = 50_000_000;

/** Each picture gets a thread of its own, since these decoders never give memory back. */
async function decodeOnThread(request: DecodeRequest): Promise<Buffer> {
  const thread = startThread(new URL('./decode-worker.js', import.meta.url));
  const signal = AbortSignal.timeout(maxSeconds * second);
  try {
    const bytes: Uint8Array = await thread.run(request, { signal });
    return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  } catch (error) {
    throw signal.aborted ? new ImageBusyError('The image took too long to decode') : unreadable(error);
  } finally {
    await thread.destroy();
  }
}

const isForeign = (format: string) => format === 'bmp' || format === 'heic' || format === 'ico';

/** An AVIF's pixels under a profile, if it states colours other than sRGB without one. */
async function withAvifProfile(source: Buffer): Promise<Buffer> {
  const icc = heifProfile(source);
  if (!icc) return source;
  const image = (await openImage(source, { autoOrient: true })).timeout({ seconds: maxSeconds });
  const { data, info } = await image
    .toColourspace('srgb')
    .raw()
    .toBuffer({ resolveWithObject: true })
    .catch((error) => {
      throw unreadable(error);
    });
  const tiff = asTiff({ ...info, data, hasAlpha: info.channels === 4 }, icc);
  return Buffer.from(tiff.buffer, tiff.byteOffset, tiff.length);
}

/** The picture in a format that libvips reads, with its colours in a profile. */
async function readable(source: Buffer, { format, width, height, mode, icc }: ImageHeader): Promise<Buffer> {
  if (format === 'png') return withPngProfile(source);
  if (format === 'jpeg') return withJpegProfile(source);
  if (format === 'avif') return withAvifProfile(source);
  if (!isForeign(format)) return source;
  const icon = format === 'ico' ? largestIcon(source) : undefined;
  if (icon?.isPng) return icon.bytes;
  requirePixels(width, height, 1, pixelLimit);
  const profile = icc ?? (format === 'heic' ? heifProfile(source) : undefined);
  const hasAlpha = mode.endsWith('A');
  return decodeOnThread({ format, bytes: icon?.bytes ?? source, icc: profile, hasAlpha, pixelLimit });
}

export interface DecodeOptions {
  animated?: boolean;
  /** What `probeImage` found in these very bytes, which spares reading their header again. */
  probed?: ImageMetadata | undefined;
}

export interface DecodedImage {
  /** Upright, and under a time limit. Its output is sRGB without metadata. */
  image: Sharp;
  header: ImageHeader;
  /** How many frames the pipeline holds. */
  frames: number;
}

/**
 * Opens any source as a sharp pipeline, after checking its pixels against the limit. With `animated`, an
 * animation keeps its frames. Throws `ImageError` for a picture that is broken or too large.
 */
export async function decodeImage(
  source: Buffer,
  { animated = false, probed }: DecodeOptions = {},
): Promise<DecodedImage> {
  // Metadata lacks the colour profile, which the decoders outside libvips need.
  const known = probed && { ...probed, format: probed.format.toLowerCase(), exif: undefined };
  const header = known && !isForeign(known.format) ? known : await readHeader(source);
  const frames = animated && header.animated ? header.frames : 1;
  requirePixels(header.width, header.height, frames);
  const image = await openImage(await readable(source, header), { animated: frames > 1, autoOrient: true });
  return { image: image.timeout({ seconds: maxSeconds }), header, frames };
}
