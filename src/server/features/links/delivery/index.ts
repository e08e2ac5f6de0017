import type { Feature, Services } from '../../feature.js';
import { dropDamagedVariants } from './damaged-variants.js';
import { deliveryRoutes } from './routes.js';
import { serveLinks } from './serve-link.js';
import { serveTemporaryLinks } from './temporary-links.js';
import { evictVariants, flushVariantUses } from './variant-budget.js';

export { type Delivered, deliveryObservers } from './observe.js';
export { representRevision, revisionUrlFor, type TemporaryLink, temporaryUrlFor } from './temporary-links.js';

export const delivery = (services: Services): Feature => ({
  routes: deliveryRoutes(services),
  mounts: [...serveLinks(services), serveTemporaryLinks(services)],
  chores: [evictVariants(services)],
  listeners: [dropDamagedVariants],
  flush: () => flushVariantUses(services),
});
