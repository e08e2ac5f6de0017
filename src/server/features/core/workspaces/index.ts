import { handle } from '../../../platform/jobs/index.js';
import type { Feature, Services } from '../../feature.js';
import { clearWorkspace, clearWorkspaceJob } from './delete-workspace.js';
import { memberRoutes } from './member-routes.js';
import { workspaceRoutes } from './routes.js';

export { getPendingInvitation } from './accept-invitation.js';
export { createWorkspace } from './create-workspace.js';
export { workspaceClearing, workspaceDeleted } from './delete-workspace.js';
export { firstWorkspace, takeOverFirstWorkspace } from './first-workspace.js';
export { addMember, findMember, findMemberByAddress, lockWorkspaceAsMember, memberRemoved } from './members.js';
export { failUnconfirmed, findUnconfirmed, hasTwoFactor, normalizeEmail, requirePasswordSession } from './people.js';
export { findWorkspace, getWorkspace, lockWorkspace, settingsOf, writeLocked } from './queries.js';
export { claimSeat, countSeats } from './seats.js';
export type { MemberRow, WorkspaceRow } from './tables.js';
export { changeWorkspace, type WorkspaceChange } from './update-workspace.js';

export const workspaces = (services: Services): Feature => ({
  routes: [...workspaceRoutes(services), ...memberRoutes(services)],
  jobs: [handle(clearWorkspaceJob, ({ workspaceId }, { signal }) => clearWorkspace(services, workspaceId, signal))],
});
