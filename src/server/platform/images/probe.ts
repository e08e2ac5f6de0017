import type { ImageMetadata } from '../../../contract/files.js';
import { exifTags } from './exif.js';
import { readHeader } from './header.js';

/** Reads the header only. The size is that of the upright picture. */
export async function probeImage(bytes: Buffer): Promise<ImageMetadata> {
  const { width, height, format, mode, animated, frames, exif: block } = await readHeader(bytes);
  // A TIFF is its own EXIF block.
  const exif = exifTags(format === 'tiff' ? bytes : block);
  return { width, height, format: format.toUpperCase(), mode, animated, frames, ...(exif && { exif }) };
}
