import type { Feature, Services } from '../feature.js';
import { appKeyRoutes } from './keys/routes.js';

export const s3 = (services: Services): Feature => ({ routes: appKeyRoutes(services) });
