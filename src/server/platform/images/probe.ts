import type { ImageMetadata } from '../../../contract/files.js';
import { openImage } from './engine.js';

/** Reads the header only. The size is that of the upright picture. */
export async function probeImage(bytes: Buffer): Promise<ImageMetadata> {
  const {
    autoOrient,
    format,
    space,
    hasAlpha,
    pages = 1,
  } = await (await openImage(bytes, { limitInputPixels: false })).metadata();
  const colours = { 'b-w': 'L', grey16: 'L', cmyk: 'CMYK' }[space as string] ?? 'RGB';
  return {
    ...autoOrient,
    format: format.toUpperCase(),
    mode: colours + (hasAlpha ? 'A' : ''),
    animated: pages > 1,
    frames: pages,
  };
}
