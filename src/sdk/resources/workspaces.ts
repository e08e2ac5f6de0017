import type { Api } from '../api.js';

export const workspaces = (api: Api) => ({
  list: api.plain('GET /api/workspaces'),
  create: api.body('POST /api/workspaces'),
  get: api.plain('GET /api/workspaces/current'),
  update: api.body('PATCH /api/workspaces/current'),
  delete: api.body('DELETE /api/workspaces/current'),
  leave: api.plain('POST /api/workspaces/current/leave'),
  transferOwnership: api.body('POST /api/workspaces/current/ownership'),
  usage: api.plain('GET /api/workspaces/current/usage'),
  entitlement: api.plain('GET /api/workspaces/current/api-entitlement'),
});
