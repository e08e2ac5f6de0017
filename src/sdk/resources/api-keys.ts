import type { Api } from '../api.js';

export const apiKeys = (api: Api) => ({
  list: api.plain('GET /api/workspaces/current/api-keys'),
  create: api.body('POST /api/workspaces/current/api-keys'),
  revoke: api.plain('DELETE /api/workspaces/current/api-keys/{key_id}'),
});
