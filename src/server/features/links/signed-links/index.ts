import { signedLinkOperations as operations } from '../../../../contract/signed-links.js';
import { route } from '../../../http/route.js';
import type { Feature, Services } from '../../feature.js';
import { createGrant, listGrants, revokeGrant } from './grants.js';

export { getAsset } from './assets.js';
export { type Guard, requireAccess, type TokenTarget, tokenGrantsAccess } from './check-token.js';
export { putGrantsBack } from './put-back.js';
export type { SignedLinkRow } from './tables.js';

export const signedLinks = (services: Services): Feature => ({
  routes: [
    route(operations.createSignedLink, ({ caller, params, query }) =>
      createGrant(services, caller, params.asset_id, query),
    ),
    route(operations.listSignedLinks, async ({ caller, params }) => ({
      items: await listGrants(services.db.read, caller.workspaceId, params.asset_id),
    })),
    route(operations.revokeSignedLink, async ({ caller, params }) => {
      await revokeGrant(services, caller, params.asset_id, params.grant_id);
      return { revoked: true };
    }),
  ],
});
