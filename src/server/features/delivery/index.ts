import type { Feature, Services } from '../feature.js';
import { serveLinks } from './serve-link.js';
import { serveTemporaryLinks } from './temporary-links.js';

export { contentHeaders } from './headers.js';
export { type Delivered, deliveryObservers } from './observe.js';
export type { VariantRow } from './tables.js';
export { type TemporaryLink, temporaryUrlFor } from './temporary-links.js';

export const delivery = (services: Services): Feature => ({
  mounts: [serveLinks(services), serveTemporaryLinks(services)],
});
