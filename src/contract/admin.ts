import { z } from 'zod';
import { access } from './access.js';
import { user } from './accounts.js';
import { clampedInteger, flag, id, items, timestamp } from './common.js';
import { operation } from './operation.js';
import { planFigures, planIds } from './plans.js';
import { parseTimestamp } from './time.js';

export const billingStatuses = ['active', 'past_due', 'cancelled'] as const;

export const adminWorkspace = z.object({
  id,
  name: z.string(),
  ownerEmail: z.string().nullable(),
  memberCount: z.int(),
  plan: z.string(),
  effectivePlan: z.enum(planIds).describe('The plan whose limits hold: `hobby` while `plan` is not active'),
  billingStatus: z.string(),
  periodEnd: timestamp.nullable(),
  apiAccess: z.boolean(),
  uploadLimitBytes: z.int().nullable(),
  ssoEnforced: z.boolean(),
  usedBytes: z.int(),
  createdAt: timestamp,
});
export type AdminWorkspace = z.output<typeof adminWorkspace>;

export const adminUser = user.extend({
  hasPassword: z.boolean().describe('False for an account that single sign-on made'),
  twoFactorEnabled: z.boolean(),
  workspaceCount: z.int(),
  createdAt: timestamp,
});
export type AdminUser = z.output<typeof adminUser>;

export const subscriptionChange = z.strictObject({
  plan: z.enum(planIds).optional(),
  billingStatus: z.enum(billingStatuses).optional(),
  periodEnd: z
    .string()
    .refine((text) => parseTimestamp(text) > 0, 'must be an ISO 8601 date or time')
    .nullish()
    .describe('When the plan lapses; null for calendar months without an end'),
  apiAccess: z.boolean().optional(),
  uploadLimitBytes: z.int().min(1).nullish().describe("Null for the plan's limit"),
});
export type SubscriptionChange = z.output<typeof subscriptionChange>;

const listing = z.object({
  search: z.string().max(254).optional().describe('Part of a name or an address'),
  limit: clampedInteger(1, 500, 100),
  cursor: z.string().max(100).optional(),
});
export type AdminListing = z.output<typeof listing>;
const page = <Item extends z.ZodType>(item: Item) => items(item).extend({ nextCursor: z.string().nullable() });

export const adminOperations = {
  adminListPlans: operation({
    method: 'GET',
    path: '/api/admin/plans',
    summary: "List the plans, with the operator's overrides",
    access: access.operator,
    scope: 'assets:read',
    cost: 'read',
    response: items(z.object({ id: z.enum(planIds), figures: planFigures })),
  }),
  adminListWorkspaces: operation({
    method: 'GET',
    path: '/api/admin/workspaces',
    summary: 'List every workspace, oldest first',
    access: access.operator,
    scope: 'assets:read',
    cost: 'read',
    query: listing,
    response: page(adminWorkspace),
  }),
  adminUpdateWorkspace: operation({
    method: 'PATCH',
    path: '/api/admin/workspaces/{workspace_id}',
    summary: "Set a workspace's plan, billing status, period end, API access or upload limit",
    access: access.operator,
    scope: 'assets:write',
    cost: 'write',
    body: subscriptionChange,
    response: adminWorkspace,
    errors: { 404: 'No such workspace.' },
  }),
  adminLiftSso: operation({
    method: 'DELETE',
    path: '/api/admin/workspaces/{workspace_id}/sso-enforcement',
    summary: "Let a workspace's members in with passwords again",
    access: access.operator,
    scope: 'assets:write',
    cost: 'write',
    response: adminWorkspace,
    errors: { 404: 'No such workspace.' },
  }),
  adminReleaseDomain: operation({
    method: 'DELETE',
    path: '/api/admin/domains/{hostname}',
    summary: 'Take a delivery domain from its workspace, so that another can add it',
    access: access.operator,
    scope: 'assets:write',
    cost: 'write',
    response: z.object({ hostname: z.string(), workspaceId: id.describe('The workspace that had it') }),
    errors: { 404: 'No workspace has added it.', 422: '`invalid_delivery_domain`' },
  }),
  adminListUsers: operation({
    method: 'GET',
    path: '/api/admin/users',
    summary: 'List every account, oldest first',
    access: access.operator,
    scope: 'assets:read',
    cost: 'read',
    query: listing,
    response: page(adminUser),
  }),
  adminResetPassword: operation({
    method: 'POST',
    path: '/api/admin/users/{user_id}/password-reset',
    summary: 'Make a one-time link with which someone sets a new password',
    access: access.operator,
    scope: 'assets:write',
    cost: 'write',
    response: z.object({ url: z.string(), expiresAt: timestamp }),
    errors: { 404: 'No such account.', 409: 'Single sign-on made the account, so it has no password.' },
  }),
  adminResetTwoFactor: operation({
    method: 'DELETE',
    path: '/api/admin/users/{user_id}/two-factor',
    summary: "Turn off someone's two-factor sign-in, and end their sessions",
    access: access.operator,
    scope: 'assets:write',
    cost: 'write',
    response: flag('reset'),
    errors: { 404: 'No such account.', 409: 'It is off already.' },
  }),
};
