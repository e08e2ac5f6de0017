import type { Feature, Services } from '../../feature.js';
import { evictRenditions, flushUses } from './budget.js';
import { dropDamagedRenditions } from './damaged.js';
import { examineMedia, noteNewMedia } from './examine.js';
import { makeQueuedRenditions } from './queued.js';

export { findPart, findRendition, type Rendition } from './obtain.js';
export { missingProgram, requirePrograms } from './programs.js';
export { purgeVariants } from './purge.js';
export { dropTask, findTask, type Producer, queueRendition, registerProducer } from './queued.js';
export { blobOf, type Original } from './recipe.js';
export { sanitizedPdfOf } from './sanitized-pdf.js';
export { coverOf, requireStill, type StillChoice, stillKey, stillOf } from './stills.js';
export { renderUnstored } from './unstored.js';
export { headerOf, type Picture, refuseImage, requireTransformable, type VariantPlan, variantOf } from './variants.js';

export const renditions = (services: Services): Feature => ({
  jobs: [makeQueuedRenditions(services)],
  chores: [evictRenditions(services), examineMedia(services)],
  listeners: [dropDamagedRenditions, noteNewMedia],
  flush: () => flushUses(services),
});
