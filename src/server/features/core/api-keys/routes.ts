import { apiKeyOperations as operations } from '../../../../contract/api-keys.js';
import { planOperations } from '../../../../contract/plans.js';
import { type Route, route } from '../../../http/route.js';
import type { Services } from '../../feature.js';
import { entitlementOf } from './entitlement.js';
import { createApiKey, listApiKeys, revokeApiKey } from './manage-keys.js';

export const apiKeyRoutes = (services: Services): Route[] => [
  route(operations.createApiKey, ({ caller, body }) =>
    services.db.write((tx) => createApiKey(services, tx, caller, body)),
  ),
  route(operations.listApiKeys, async ({ caller }) => ({ items: await listApiKeys(services, caller.workspaceId) })),
  route(operations.revokeApiKey, async ({ caller, params }) => {
    await revokeApiKey(services, caller, params.key_id);
    return { revoked: true };
  }),
  route(planOperations.getApiEntitlement, ({ caller }) => entitlementOf(services, caller.workspaceId)),
];
