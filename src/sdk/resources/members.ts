import type { Api } from '../api.js';

export const members = (api: Api) => ({
  list: api.plain('GET /api/workspaces/current/members'),
  update: api.body('PATCH /api/workspaces/current/members/{user_id}'),
  remove: api.queryInOptions('DELETE /api/workspaces/current/members/{user_id}'),
});
