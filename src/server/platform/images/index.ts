import { MiB } from '../sizes.js';

export { type DecodedImage, decodeImage } from './decode.js';
export { ImageBusyError, ImageError } from './engine.js';
export { maxSide, outputSize } from './geometry.js';
export { placeholderOf } from './placeholder.js';
export { probeImage } from './probe.js';
export { renderImage } from './render.js';
export { maxAvifPixels, memoryForRender } from './render-limits.js';
export { RenderQueue } from './render-queue.js';
export * from './transform.js';

/** A source is decoded from memory, so its size is bounded. */
export const maxSourceBytes = 64 * MiB;

export const isRaster = (type: string): boolean =>
  /^image\/(jpeg|a?png|webp|gif|tiff|bmp|avif|hei[cf]|x-icon)$/.test(type);
