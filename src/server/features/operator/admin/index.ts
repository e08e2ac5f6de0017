import { adminOperations as operations } from '../../../../contract/admin.js';
import { route } from '../../../http/route.js';
import { resetTwoFactor } from '../../core/accounts/index.js';
import { plansOf } from '../../core/plans/index.js';
import type { Feature, Services } from '../../feature.js';
import { releaseDomain } from '../../links/domains/index.js';
import { listAllUsers, resetLinkFor } from './users.js';
import { changeSubscription, liftSsoEnforcement, listAllWorkspaces } from './workspaces.js';

export { setPassword, userIdOf } from './users.js';
export {
  changeSubscription,
  liftSsoEnforcement,
  listAllUsers,
  listAllWorkspaces,
  releaseDomain,
  resetLinkFor,
  resetTwoFactor,
};

export const admin = (services: Services): Feature => ({
  routes: [
    route(operations.adminListPlans, async () => ({
      items: Object.values(plansOf(services)).map(({ id, ...figures }) => ({ id, figures })),
    })),
    route(operations.adminListWorkspaces, ({ query }) => listAllWorkspaces(services, query)),
    route(operations.adminUpdateWorkspace, ({ caller, params, body }) =>
      changeSubscription(services, caller, params.workspace_id, body),
    ),
    route(operations.adminLiftSso, ({ caller, params }) => liftSsoEnforcement(services, caller, params.workspace_id)),
    route(operations.adminReleaseDomain, ({ caller, params }) => releaseDomain(services, caller, params.hostname)),
    route(operations.adminListUsers, ({ query }) => listAllUsers(services, query)),
    route(operations.adminResetPassword, ({ params }) => resetLinkFor(services, params.user_id)),
    route(operations.adminResetTwoFactor, async ({ params }) => {
      await resetTwoFactor(services, params.user_id);
      return { reset: true };
    }),
  ],
});
