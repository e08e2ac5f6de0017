import { cdnOperations as operations } from '../../../../contract/cdn.js';
import { route } from '../../../http/route.js';
import { handle } from '../../../platform/jobs/index.js';
import type { Feature, Services } from '../../feature.js';
import { createConnection, deleteConnection, listConnections, updateConnection } from './manage-connections.js';
import { queuePurge, testConnection } from './purge-on-request.js';
import { purgeChores, purgeJob, sendPurge } from './send-purges.js';

export { type CacheTagIds, hasCdn, tagHeaders } from './tags.js';

export const cdn = (services: Services): Feature => ({
  routes: [
    route(operations.listCdnConnections, ({ caller }) => listConnections(services, caller.workspaceId)),
    route(operations.createCdnConnection, ({ caller, body }) => createConnection(services, caller, body)),
    route(operations.updateCdnConnection, ({ caller, params, body }) =>
      updateConnection(services, caller, params.connection_id, body),
    ),
    route(operations.testCdnConnection, async ({ caller, params }) => {
      await testConnection(services, caller.workspaceId, params.connection_id);
      return { purged: true };
    }),
    route(operations.deleteCdnConnection, ({ caller, params }) =>
      deleteConnection(services, caller, params.connection_id),
    ),
    route(operations.purgeCdn, async ({ caller, body }) => {
      await queuePurge(services, caller, body.assetId);
      return { queued: true };
    }),
  ],
  jobs: [handle(purgeJob, ({ connectionId }, { signal }) => sendPurge(services, connectionId, signal))],
  chores: purgeChores(services),
});
