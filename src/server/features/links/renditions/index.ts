import type { Feature, Services } from '../../feature.js';
import { evictRenditions, flushUses } from './budget.js';
import { dropDamagedRenditions } from './damaged.js';

export type { Rendition } from './obtain.js';
export { purgeVariants } from './purge.js';
export { blobOf, type Original } from './recipe.js';
export { sanitizedPdfOf } from './sanitized-pdf.js';
export { coverOf, requireStill, type StillChoice, stillKey, stillOf, stillPrograms } from './stills.js';
export { headerOf, type Picture, refuseImage, requireTransformable, type VariantPlan, variantOf } from './variants.js';

export const renditions = (services: Services): Feature => ({
  chores: [evictRenditions(services)],
  listeners: [dropDamagedRenditions],
  flush: () => flushUses(services),
});
