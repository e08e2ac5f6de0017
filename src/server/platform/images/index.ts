import { MiB } from '../sizes.js';

export { type DecodedImage, decodeImage } from './decode.js';
export { ImageBusyError, ImageError } from './engine.js';
export { maxSide, type OutputFormat, outputSize, type Transform } from './geometry.js';
export { probeImage } from './probe.js';
export { maxAvifPixels, measureRender, renderImage } from './render.js';
export { RenderQueue } from './render-queue.js';

/** A source is decoded from memory, so its size is bounded. */
export const maxSourceBytes = 64 * MiB;

export const isRaster = (type: string): boolean =>
  /^image\/(jpeg|a?png|webp|gif|tiff|bmp|avif|hei[cf]|x-icon)$/.test(type);
