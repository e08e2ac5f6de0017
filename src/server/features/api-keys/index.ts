import type { Feature, Services } from '../feature.js';
import { apiKeyRoutes } from './routes.js';

export { authenticateKey } from './authenticate-key.js';
export { createApiKey, scopesOf } from './manage-keys.js';
export type { ApiKeyRow } from './tables.js';

export const apiKeys = (services: Services): Feature => ({ routes: apiKeyRoutes(services) });
