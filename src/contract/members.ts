import { z } from 'zod';
import { access, roles } from './access.js';
import { email } from './accounts.js';
import { flag, id, items, queryBoolean, timestamp } from './common.js';
import { operation } from './operation.js';

export const grantableRoles = ['admin', 'member', 'viewer'] as const;
export type GrantableRole = (typeof grantableRoles)[number];
const role = z.enum(grantableRoles);

export const member = z.object({
  userId: id,
  name: z.string(),
  email: z.string(),
  role: z.enum(roles),
  avatarUrl: z.string().nullable(),
});
export type Member = z.output<typeof member>;

export const invitation = z.object({
  id,
  email: z.string(),
  role,
  status: z.enum(['pending', 'accepted', 'revoked', 'expired']),
  expiresAt: timestamp,
  createdAt: timestamp,
  invitedBy: z.string().nullable().describe("The inviter's name at the time"),
  invitedByUserId: id.nullable(),
  mail: z
    .object({
      status: z.enum(['sending', 'sent', 'retrying', 'failed']).describe('`sent` means that the mail server took it'),
      error: z.string().nullable().describe('Why the last try failed'),
    })
    .nullable()
    .describe('Null if it was not mailed, or is no longer pending'),
});
export type Invitation = z.output<typeof invitation>;

export const invitationPreview = z.object({
  workspaceName: z.string(),
  invitedBy: z.string().nullable(),
  email: z.string(),
  role,
  expiresAt: timestamp,
});
export type InvitationPreview = z.output<typeof invitationPreview>;

const notPending = { 404: 'The invitation is not pending.', 410: 'The invitation has expired.' };

export const memberOperations = {
  listMembers: operation({
    method: 'GET',
    path: '/api/workspaces/current/members',
    summary: 'List members, in the order that they joined',
    access: access.readWorkspace,
    scope: 'workspace:read',
    cost: 'read',
    response: items(
      member.extend({
        twoFactorEnabled: z
          .boolean()
          .optional()
          .describe('Told to owners and admins, of accounts that have a password'),
      }),
    ),
  }),
  updateMember: operation({
    method: 'PATCH',
    path: '/api/workspaces/current/members/{user_id}',
    summary: "Change a member's role",
    access: access.adminSession,
    scope: 'workspace:admin',
    cost: 'write',
    body: z.object({ role }),
    response: member,
    errors: { 403: 'Only the owner makes or changes admins.', 404: 'No such member.', 409: 'It is the owner.' },
  }),
  removeMember: operation({
    method: 'DELETE',
    path: '/api/workspaces/current/members/{user_id}',
    summary: 'Remove a member',
    description: 'Revokes their S3 keys and, unless you keep them, the open invitations that they sent.',
    access: access.adminSession,
    scope: 'workspace:admin',
    cost: 'write',
    query: z.object({ keepInvitations: queryBoolean.default(false) }),
    response: flag('removed'),
    errors: { 403: 'Only the owner removes admins.', 404: 'No such member.', 409: 'It is the owner.' },
  }),
  leaveWorkspace: operation({
    method: 'POST',
    path: '/api/workspaces/current/leave',
    summary: 'Leave the workspace',
    description: 'Revokes your S3 keys and the open invitations that you sent.',
    access: access.memberSession,
    scope: 'workspace:admin',
    cost: 'write',
    response: flag('left'),
    errors: { 409: 'You are the owner.' },
  }),
  transferOwnership: operation({
    method: 'POST',
    path: '/api/workspaces/current/ownership',
    summary: 'Make another member the owner, and become an admin',
    access: access.ownerSession,
    scope: 'workspace:admin',
    cost: 'write',
    body: z.object({ userId: id }),
    response: z.object({ transferred: z.boolean(), ownerUserId: id }),
    errors: { 404: 'No such member.', 409: 'That member is the owner already.' },
  }),
  createInvitation: operation({
    method: 'POST',
    path: '/api/workspaces/current/invitations',
    summary: 'Invite someone',
    description:
      'Mails the link `/invite/<token>` if the server sends mail. The answer holds the only copy of the token.',
    access: access.adminSession,
    scope: 'workspace:admin',
    cost: 'write',
    body: z.object({ email, role: role.default('member'), expiresInDays: z.int().min(1).max(30).default(7) }),
    status: 201,
    response: invitation.extend({ token: z.string(), acceptPath: z.string() }),
    errors: {
      403: 'Only the owner invites admins, or replaces their invitations.',
      409: 'Already a member, or `seat_limit_reached`.',
    },
  }),
  listInvitations: operation({
    method: 'GET',
    path: '/api/workspaces/current/invitations',
    summary: 'List invitations, newest first',
    access: access.adminSession,
    scope: 'workspace:read',
    cost: 'read',
    response: items(invitation),
  }),
  revokeInvitation: operation({
    method: 'DELETE',
    path: '/api/workspaces/current/invitations/{invitation_id}',
    summary: 'Revoke an invitation and free its seat',
    access: access.adminSession,
    scope: 'workspace:admin',
    cost: 'write',
    response: flag('revoked'),
    errors: {
      403: "Only the owner revokes an admin's invitation.",
      404: 'No such invitation.',
      409: 'It was accepted.',
    },
  }),
  getInvitation: operation({
    method: 'GET',
    path: '/api/workspaces/invitations/{token}',
    summary: 'Read a pending invitation by its token',
    access: access.public,
    response: invitationPreview,
    errors: notPending,
  }),
  acceptInvitation: operation({
    method: 'POST',
    path: '/api/workspaces/invitations/{token}/accept',
    summary: 'Accept an invitation',
    access: access.person,
    scope: 'workspace:admin',
    cost: 'write',
    response: z.object({ accepted: z.boolean(), workspaceId: id, role: z.enum(roles) }),
    errors: {
      ...notPending,
      403: 'It is for another address, `password_session_required` or `email_confirmation_required`.',
    },
  }),
};
