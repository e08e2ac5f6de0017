import type { Feature, Services } from '../../feature.js';
import { apiKeyRoutes } from './routes.js';

export { findKey, recordKeyUse } from './authenticate-key.js';
export { countActiveKeys } from './entitlement.js';
export { createApiKey } from './manage-keys.js';
export type { ApiKeyRow } from './tables.js';

export const apiKeys = (services: Services): Feature => ({ routes: apiKeyRoutes(services) });
