import type { Feature, Services } from '../feature.js';
import { publicFormRoutes } from './public-routes.js';
import { requestFormRoutes } from './routes.js';

export { traceFormFiles } from './queries.js';

export const requestForms = (services: Services): Feature => ({
  routes: [...requestFormRoutes(services), ...publicFormRoutes(services)],
});
