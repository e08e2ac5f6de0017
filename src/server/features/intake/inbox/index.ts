import { inboxOperations } from '../../../../contract/inbox.js';
import { route } from '../../../http/route.js';
import type { Feature, Services } from '../../feature.js';
import { listInbox } from './list-inbox.js';

export const inbox = (services: Services): Feature => ({
  routes: [route(inboxOperations.listInbox, ({ caller }) => listInbox(services, caller.workspaceId))],
});
