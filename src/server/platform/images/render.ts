import { errorMessage } from '../errors.js';
import { decodeImage } from './decode.js';
import { ImageError } from './engine.js';

export interface Transform {
  width?: number | undefined;
  height?: number | undefined;
  fit: 'contain' | 'cover';
  format: 'jpeg' | 'png' | 'webp';
  quality: number;
}

export async function renderImage(source: Buffer, { width, height, fit, format, quality }: Transform): Promise<Buffer> {
  const image = (await decodeImage(source)).image;
  const crops = fit === 'cover' && width !== undefined && height !== undefined;
  if (width || height)
    image.resize(width, height, crops ? { fit: 'cover' } : { fit: 'inside', withoutEnlargement: true });
  if (format === 'jpeg') image.flatten({ background: '#ffffff' }).jpeg({ quality });
  else if (format === 'webp') image.webp({ quality, effort: 2 });
  else image.png();
  return image.toBuffer().catch((error) => {
    throw new ImageError(`The image cannot be processed: ${errorMessage(error).split('\n')[0]}`);
  });
}
