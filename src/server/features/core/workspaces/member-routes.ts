import { memberOperations as operations } from '../../../../contract/members.js';
import { type Route, route } from '../../../http/route.js';
import type { Services } from '../../feature.js';
import { acceptInvitation, previewInvitation } from './accept-invitation.js';
import { invite, listInvitations, revokeInvitation } from './invitations.js';
import { changeRole, leaveWorkspace, listMembers, removeMember, transferOwnership } from './members.js';

export const memberRoutes = (services: Services): Route[] => [
  route(operations.listMembers, async ({ caller }) => ({
    items: await listMembers(services.db.read, caller),
  })),
  route(operations.updateMember, ({ caller, params, body }) => changeRole(services, caller, params.user_id, body.role)),
  route(operations.removeMember, async ({ caller, params, query }) => {
    await removeMember(services, caller, params.user_id, query);
    return { removed: true };
  }),
  route(operations.leaveWorkspace, async ({ caller }) => {
    await leaveWorkspace(services, caller);
    return { left: true };
  }),
  route(operations.transferOwnership, async ({ caller, body }) => ({
    transferred: true,
    ownerUserId: await transferOwnership(services, caller, body.userId),
  })),
  route(operations.createInvitation, ({ caller, body }) => invite(services, caller, body)),
  route(operations.listInvitations, async ({ caller }) => ({
    items: await listInvitations(services, caller.workspaceId),
  })),
  route(operations.revokeInvitation, async ({ caller, params }) => {
    await revokeInvitation(services, caller, params.invitation_id);
    return { revoked: true };
  }),
  route(operations.getInvitation, ({ params }) => previewInvitation(services, params.token)),
  route(operations.acceptInvitation, async ({ caller, params }) => ({
    accepted: true,
    ...(await acceptInvitation(services, caller, params.token)),
  })),
];
