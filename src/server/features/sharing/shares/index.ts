import { shareOperations as operations } from '../../../../contract/shares.js';
import { route } from '../../../http/route.js';
import type { Feature, Services } from '../../feature.js';
import { serveGrants } from './grants.js';
import { shareListeners } from './listeners.js';
import { createShare, revokeShare, updateShare } from './manage-shares.js';
import { publicShareRoutes } from './public-routes.js';
import { listShares, readShareReport } from './read-shares.js';
import { sharePage } from './share-page.js';

export const shares = (services: Services): Feature => ({
  routes: [
    route(operations.createShare, async ({ caller, body }) =>
      readShareReport(services, caller.workspaceId, await createShare(services, caller, body)),
    ),
    route(operations.listShares, ({ caller, query }) => listShares(services, caller.workspaceId, query)),
    route(operations.getShare, ({ caller, params }) => readShareReport(services, caller.workspaceId, params.share_id)),
    route(operations.updateShare, async ({ caller, params, body }) => {
      await updateShare(services, caller, params.share_id, body);
      return readShareReport(services, caller.workspaceId, params.share_id);
    }),
    route(operations.revokeShare, async ({ caller, params }) => {
      await revokeShare(services, caller, params.share_id);
      return { revoked: true };
    }),
    ...publicShareRoutes(services),
  ],
  mounts: [sharePage(services), serveGrants(services)],
  listeners: shareListeners(services),
});
