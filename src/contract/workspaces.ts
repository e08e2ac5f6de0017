import { z } from 'zod';
import { access, roles } from './access.js';
import { id, items } from './common.js';
import { operation } from './operation.js';
import { planIds } from './plans.js';

export const accentThemes = ['default', 'lime', 'iris', 'sunset', 'sky'] as const;

export const workspaceSettings = z.looseObject({
  defaultVisibility: z.enum(['public', 'private']),
  requireCleanDelivery: z.boolean(),
  accentTheme: z.enum(accentThemes),
  requireTwoFactor: z
    .boolean()
    .optional()
    .describe('Password sessions open the workspace only with two-factor sign-in on'),
});

export const workspace = z.object({
  id,
  name: z.string(),
  pictureUrl: z.string().nullable(),
  role: z.enum([...roles, 'api_key']),
  permissions: z.array(z.string()),
  bucketCount: z.int().describe('Counted only in the list of workspaces'),
  encryptionEnabled: z.boolean(),
  settings: workspaceSettings,
  plan: z.string(),
  billingStatus: z.string(),
});
export type Workspace = z.output<typeof workspace>;

const name = z.string().trim().min(1).max(200);

export const workspaceOperations = {
  listWorkspaces: operation({
    method: 'GET',
    path: '/api/workspaces',
    summary: "List your workspaces by name, or a key's own",
    access: access.personOrKey,
    scope: 'workspace:read',
    cost: 'read',
    response: items(workspace),
  }),
  createWorkspace: operation({
    method: 'POST',
    path: '/api/workspaces',
    summary: 'Create a workspace that you own',
    description: 'Only the operator may choose the plan.',
    access: access.person,
    scope: 'workspace:admin',
    cost: 'write',
    body: z.object({ name, plan: z.enum(planIds).optional() }),
    status: 201,
    response: workspace,
    errors: {
      403: 'A plan from someone other than the operator, or `password_session_required`.',
      409: '`feature_limit_reached`: you own 100 workspaces.',
    },
  }),
  getWorkspace: operation({
    method: 'GET',
    path: '/api/workspaces/current',
    summary: 'Get the workspace',
    access: access.readWorkspace,
    scope: 'workspace:read',
    cost: 'read',
    response: workspace,
  }),
  updateWorkspace: operation({
    method: 'PATCH',
    path: '/api/workspaces/current',
    summary: 'Rename the workspace or change its settings',
    access: access.adminSession,
    scope: 'workspace:admin',
    cost: 'write',
    body: z.object({ name: name.optional(), settings: workspaceSettings.partial().optional() }),
    response: workspace,
    errors: { 409: '`two_factor_required`: turn on your own before you require it.', 422: '`invalid_settings`' },
  }),
  deleteWorkspace: operation({
    method: 'DELETE',
    path: '/api/workspaces/current',
    summary: 'Delete the workspace and everything in it',
    access: access.ownerSession,
    scope: 'workspace:admin',
    cost: 'write',
    body: z.object({ name: z.string().max(1000).describe("The workspace's name, exactly") }),
    response: z.object({ deleted: z.boolean(), nextWorkspaceId: id }),
    errors: { 409: '`last_workspace`', 422: 'The name does not match.' },
  }),
};
