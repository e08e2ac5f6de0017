import type { Feature, Services } from '../../feature.js';
import { expireUploads } from './decide.js';
import { publicWidgetRoutes } from './public-routes.js';
import { widgetRoutes } from './routes.js';
import { serveScript } from './serve-script.js';

export { collectionExists, collectionFileAdded } from './hooks.js';
export { detachCollection } from './manage-widgets.js';
export { traceWidgetUploads } from './queries.js';

export const widgets = (services: Services): Feature => ({
  routes: [...widgetRoutes(services), ...publicWidgetRoutes(services)],
  mounts: [serveScript()],
  chores: [expireUploads(services)],
});
