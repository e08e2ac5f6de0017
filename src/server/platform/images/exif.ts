import readExif from 'exif-reader';

const maxTags = 100;
const maxTextLength = 500;
const maxListLength = 16;
/** Offsets within the file and vendors' blobs, which mean nothing on their own. */
const skipped = /^(\d+|ExifTag|GPSTag|InteroperabilityTag|MakerNote|PrintImageMatching|StripOffsets|StripByteCounts)$/;

function plainValue(value: unknown): unknown {
  if (typeof value === 'number') return Number.isFinite(value) ? value : undefined;
  if (typeof value === 'string')
    return (
      value
        .replace(/\p{Cc}/gu, ' ')
        .trim()
        .slice(0, maxTextLength) || undefined
    );
  // The camera's local time: EXIF dates have no zone.
  if (value instanceof Date) return Number.isNaN(value.getTime()) ? undefined : value.toISOString().slice(0, 19);
  if (Array.isArray(value)) return value.length <= maxListLength ? value.map(plainValue) : undefined;
  if (!Buffer.isBuffer(value)) return undefined;
  // Text beyond ASCII, such as an artist's name, arrives as bytes.
  const text = value.toString().replace(/\0+$/, '');
  return /[\p{Cc}\ufffd]/u.test(text) ? undefined : plainValue(text);
}

/** Up to 100 tags as plain JSON, or undefined. The location comes first, so that the limit never hides it. */
export function exifTags(block: Buffer | undefined): Record<string, unknown> | undefined {
  if (!block) return undefined;
  try {
    const { GPSInfo, Image, Photo } = readExif(block);
    const tags = Object.entries({ ...GPSInfo, ...Image, ...Photo })
      .map(([name, value]) => [name, skipped.test(name) ? undefined : plainValue(value)])
      .filter(([, value]) => value !== undefined);
    return tags.length > 0 ? Object.fromEntries(tags.slice(0, maxTags)) : undefined;
  } catch {
    // A broken block does not make a broken picture.
    return undefined;
  }
}
