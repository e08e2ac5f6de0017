import { domainOperations as operations } from '../../../../contract/domains.js';
import { fail } from '../../../http/errors.js';
import { route } from '../../../http/route.js';
import { on } from '../../../platform/hooks.js';
import { workspaceDeleted } from '../../core/workspaces/index.js';
import type { Feature, Services } from '../../feature.js';
import { addDomain, listDomains, removeDomain } from './manage-domains.js';
import { domainOwners } from './route-by-host.js';
import { recheckDomains, verifyDomain } from './verify-domain.js';

export { releaseDomain } from './manage-domains.js';
export { routeByDomain } from './route-by-host.js';

export const domains = (services: Services): Feature => ({
  routes: [
    route(operations.listDomains, async ({ caller }) => ({ items: await listDomains(services, caller.workspaceId) })),
    route(operations.addDomain, ({ caller, body }) => addDomain(services, caller, body.hostname)),
    route(operations.verifyDomain, ({ caller, params }) => verifyDomain(services, caller, params.domain_id)),
    route(operations.removeDomain, ({ caller, params }) => removeDomain(services, caller, params.domain_id)),
    route(operations.askDomain, async ({ query }) =>
      (await domainOwners(services).get(query.domain.toLowerCase()))
        ? { allowed: true }
        : fail(404, 'Domain not found'),
    ),
  ],
  chores: [recheckDomains(services)],
  listeners: [
    on(workspaceDeleted, async (tx, { workspaceId }) => {
      await tx.deleteFrom('delivery_domains').where('workspace_id', '=', workspaceId).execute();
    }),
  ],
});
