import type { Feature, Services } from '../../feature.js';
import { collectionListeners } from './listeners.js';
import { portalPage } from './portal-page.js';
import { portalRoutes } from './portal-routes.js';
import { collectionRoutes } from './routes.js';

export const collections = (services: Services): Feature => ({
  routes: [...collectionRoutes(services), ...portalRoutes(services)],
  mounts: [portalPage(services)],
  listeners: collectionListeners(services),
});
