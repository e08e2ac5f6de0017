import { inboxOperations } from '../../../../contract/inbox.js';
import { route } from '../../../http/route.js';
import type { Feature, Services } from '../../feature.js';
import { listInbox } from './list-inbox.js';
import { findItemObstacle } from './obstacles.js';

export const inbox = (services: Services): Feature => ({
  routes: [
    route(inboxOperations.listInbox, ({ caller }) => listInbox(services, caller.workspaceId)),
    route(inboxOperations.getInboxObstacle, async ({ caller, params, query }) => ({
      obstacle: await findItemObstacle(services, caller.workspaceId, params.item_id, query.bucketId),
    })),
  ],
});
