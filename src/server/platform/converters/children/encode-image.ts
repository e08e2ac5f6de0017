import type { Sharp } from 'sharp';
import type { ConversionOptions } from '../../../../contract/conversions.js';

async function asBitmap(image: Sharp): Promise<Buffer> {
  const { data, info } = await image.toColourspace('srgb').ensureAlpha().raw().toBuffer({ resolveWithObject: true });
  // The encoder takes each pixel's bytes as alpha, blue, green, red.
  const bitmap = { data: data.swap32(), width: info.width, height: info.height, bitPP: 24 as const };
  return (await import('bmp-ts')).encode(bitmap).data;
}

/** An icon whose one entry is a PNG. A side of 256 is written as 0. */
async function asIcon(image: Sharp): Promise<Buffer> {
  const { data, info } = await image.toColourspace('srgb').ensureAlpha().png().toBuffer({ resolveWithObject: true });
  const header = Buffer.alloc(22);
  header.set([0, 0, 1, 0, 1, 0, info.width % 256, info.height % 256, 0, 0, 1, 0, 32, 0]);
  header.writeUInt32LE(data.length, 14);
  header.writeUInt32LE(header.length, 18);
  return Buffer.concat([header, data]);
}

export function encodeImage(image: Sharp, format: string, { quality, effort }: ConversionOptions): Promise<Buffer> {
  const byEffort = (fast: number, balanced: number, maximum: number) =>
    ({ fast, balanced, maximum })[effort ?? 'balanced'];
  switch (format) {
    case 'jpg':
      return image.jpeg({ quality: quality ?? 85, mozjpeg: effort === 'maximum' }).toBuffer();
    case 'png':
      return image.png({ compressionLevel: byEffort(2, 6, 9), adaptiveFiltering: effort !== 'fast' }).toBuffer();
    case 'webp':
      return image.webp({ quality: quality ?? 82, effort: byEffort(1, 4, 6) }).toBuffer();
    case 'avif':
      return image.avif({ quality: quality ?? 55, effort: byEffort(0, 3, 6) }).toBuffer();
    case 'gif':
      return image.gif({ effort: byEffort(1, 7, 10) }).toBuffer();
    case 'tiff':
      return image.tiff({ compression: 'lzw' }).toBuffer();
    default:
      return format === 'bmp' ? asBitmap(image) : asIcon(image);
  }
}
