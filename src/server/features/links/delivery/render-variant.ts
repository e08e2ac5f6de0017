import type { ImageMetadata } from '../../../../contract/files.js';
import { ApiError } from '../../../http/errors.js';
import {
  ImageBusyError,
  ImageError,
  measureRender,
  RenderQueue,
  renderImage,
  type Transform,
} from '../../../platform/images/index.js';
import { perServer, type Services } from '../../feature.js';
import { blobOf, type Source } from './find-source.js';
import { pictureOf } from './plan-variant.js';

const queueOf = perServer(() => new RenderQueue());

/** Rough bytes for a pixel: some decoders and encoders hold the picture several times over. */
const decodingCost: Record<string, number> = { HEIC: 14, AVIF: 14, BMP: 8 };
const encodingCost: Record<string, number> = { avif: 60, webp: 12 };

/** From the stored metadata, so that a picture beyond the limits is refused without a read or a wait. */
function memoryFor(source: Source, picture: ImageMetadata | undefined, transform: Transform): number {
  if (!picture) return source.size;
  const { read, written } = measureRender(picture, transform);
  return source.size + read * (decodingCost[picture.format] ?? 4) + written * (encodingCost[transform.format] ?? 6);
}

/** Waits for a worker, and only then reads the original, so that the queue holds no pictures. */
export async function renderVariant(services: Services, source: Source, transform: Transform): Promise<Buffer> {
  const { blobs } = services;
  const original = blobOf(source);
  const picture = pictureOf(source);
  try {
    return await queueOf(services).run(memoryFor(source, picture, transform), async () =>
      renderImage(await (blobs.cache.get(original) ?? blobs.readAll(original)), transform, picture),
    );
  } catch (error) {
    if (error instanceof ImageBusyError) throw new ApiError(503, error.message, { 'Retry-After': '5' });
    throw error instanceof ImageError ? new ApiError(422, error.message) : error;
  }
}
