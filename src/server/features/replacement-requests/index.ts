import type { Feature, Services } from '../feature.js';
import { replacementRequestRoutes } from './routes.js';

export { traceReplacements } from './queries.js';

export const replacementRequests = (services: Services): Feature => ({ routes: replacementRequestRoutes(services) });
