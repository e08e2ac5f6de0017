import { errorMessage } from '../errors.js';
import { ImageError, openImage } from './engine.js';

export interface ImageHeader {
  /** In lower case, such as `jpeg`, `avif` or `heic`. */
  format: string;
  /** Of the upright picture, and of one frame. */
  width: number;
  height: number;
  /** The colour model: `L`, `P`, `RGB` or `CMYK`, with `A` where there is transparency. */
  mode: string;
  frames: number;
  /** The pages of a TIFF are frames, but no animation. */
  animated: boolean;
  exif?: Buffer | undefined;
  icc?: Buffer | undefined;
}

const still = { frames: 1, animated: false };
const isPng = (bytes: Buffer): boolean => bytes.toString('latin1', 1, 4) === 'PNG';

function bmpHeader(bytes: Buffer): ImageHeader {
  const [headerLength, bits] = [bytes.readUInt32LE(14), bytes.readUInt16LE(28)];
  if (headerLength < 40) throw new Error('OS/2 bitmaps are not supported');
  const hasAlpha = bits === 32 && (headerLength < 56 ? bytes.readUInt32LE(30) === 0 : bytes.readUInt32LE(66) !== 0);
  const mode = bits <= 8 ? 'P' : hasAlpha ? 'RGBA' : 'RGB';
  return { format: 'bmp', width: bytes.readUInt32LE(18), height: Math.abs(bytes.readInt32LE(22)), mode, ...still };
}

/** The largest picture of an icon: a PNG as it is, a bitmap as an icon of its own. */
export function largestIcon(bytes: Buffer): { bytes: Buffer; isPng: boolean; width: number; height: number } {
  const entries = Array.from({ length: bytes.readUInt16LE(4) }, (_, at) => bytes.subarray(6 + at * 16, 22 + at * 16));
  const rank = (entry: Buffer) => (entry[0] || 256) * 64 + entry.readUInt16LE(6);
  const entry = entries.reduce((best, each) => (rank(each) > rank(best) ? each : best));
  const data = bytes.subarray(entry.readUInt32LE(12), entry.readUInt32LE(12) + entry.readUInt32LE(8));
  if (isPng(data)) return { bytes: data, isPng: true, width: data.readUInt32BE(16), height: data.readUInt32BE(20) };
  const alone = Buffer.concat([Buffer.from([0, 0, 1, 0, 1, 0]), entry, data]);
  alone.writeUInt32LE(alone.length - data.length, 18);
  // The stated height counts the transparency mask too.
  return { bytes: alone, isPng: false, width: data.readUInt32LE(4), height: Math.abs(data.readInt32LE(8)) >> 1 };
}

function icoHeader(bytes: Buffer): ImageHeader {
  const { width, height } = largestIcon(bytes);
  return { format: 'ico', width, height, mode: 'RGBA', ...still };
}

async function nativeHeader(bytes: Buffer): Promise<ImageHeader> {
  const found = await (await openImage(bytes)).metadata();
  const { format, pages = 1, exif, icc } = found;
  const colours = { 'b-w': 'L', grey16: 'L', cmyk: 'CMYK' }[found.space as string] ?? 'RGB';
  return {
    format: format === 'heif' ? (found.compression === 'av1' ? 'avif' : 'heic') : format,
    ...found.autoOrient,
    mode: found.hasAlpha ? `${colours}A` : found.isPalette ? 'P' : colours,
    frames: pages,
    animated: pages > 1 && (format === 'gif' || format === 'webp'),
    exif,
    icc,
  };
}

/** A decoder's complaint, as an error fit for the caller. */
export function unreadable(error: unknown): ImageError {
  if (error instanceof ImageError) return error;
  const cause = error instanceof RangeError ? 'it is cut short' : errorMessage(error).split('\n')[0];
  return new ImageError(`The image cannot be processed: ${cause}`);
}

/** What a picture says of itself, without decoding a pixel. */
export async function readHeader(bytes: Buffer): Promise<ImageHeader> {
  try {
    if (bytes.toString('latin1', 0, 2) === 'BM') return bmpHeader(bytes);
    return bytes.toString('hex', 0, 4) === '00000100' ? icoHeader(bytes) : await nativeHeader(bytes);
  } catch (error) {
    throw unreadable(error);
  }
}
