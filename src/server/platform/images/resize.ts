import type { Sharp } from 'sharp';
import { maxPixels } from './engine.js';
import { type Layout, scaled, windowAround } from './geometry.js';
import type { Size, Transform } from './transform.js';

const strategies = { auto: 'attention', entropy: 'entropy' };

/** Resizes, and cuts where the layout says so. It works on all frames of an animation at once. */
export function resize(image: Sharp, source: Size, layout: Layout, focus: Transform['focus'] = 'center'): Sharp {
  const size = layout.picture;
  if (!layout.isCropped) return image.resize({ ...size, fit: 'fill' });
  const factor = Math.max(size.width / source.width, size.height / source.height);
  const covering = scaled(source, factor);
  // A strategy would have to hold a long strip whole after enlarging it.
  if ((focus === 'auto' || focus === 'entropy') && covering.width * covering.height <= maxPixels) {
    return image.resize({ ...size, fit: 'cover', position: strategies[focus] });
  }
  const point = typeof focus === 'string' ? { x: 0.5, y: 0.5 } : focus;
  if (factor > 1)
    return image.extract(windowAround(point, scaled(size, 1 / factor), source)).resize({ ...size, fit: 'fill' });
  // Shrinking first lets the decoder skip most of the work.
  return image.resize({ ...covering, fit: 'fill' }).extract(windowAround(point, size, covering));
}
