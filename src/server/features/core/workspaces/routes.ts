import { deliveryPolicyOperations } from '../../../../contract/delivery-policy.js';
import { workspaceOperations as operations } from '../../../../contract/workspaces.js';
import { type Route, route } from '../../../http/route.js';
import type { Services } from '../../feature.js';
import { createOwnWorkspace } from './create-workspace.js';
import { deleteWorkspace } from './delete-workspace.js';
import { policyOf, setPolicy } from './delivery-policy.js';
import { listWorkspaces, toWorkspace } from './describe.js';
import { getWorkspace } from './queries.js';
import { updateWorkspace } from './update-workspace.js';

export const workspaceRoutes = (services: Services): Route[] => [
  route(operations.listWorkspaces, async ({ caller }) => ({ items: await listWorkspaces(services.db.read, caller) })),
  route(operations.createWorkspace, ({ caller, body }) => createOwnWorkspace(services, caller, body)),
  route(operations.getWorkspace, async ({ caller }) =>
    toWorkspace(await getWorkspace(services.db.read, caller.workspaceId), caller.role),
  ),
  route(operations.updateWorkspace, ({ caller, body }) => updateWorkspace(services, caller, body)),
  route(operations.deleteWorkspace, async ({ caller, body }) => ({
    deleted: true,
    nextWorkspaceId: await deleteWorkspace(services, caller, body.name),
  })),
  route(deliveryPolicyOperations.getDeliveryPolicy, async ({ caller }) =>
    policyOf(services, await getWorkspace(services.db.read, caller.workspaceId)),
  ),
  route(deliveryPolicyOperations.setDeliveryPolicy, ({ caller, body }) => setPolicy(services, caller, body)),
];
