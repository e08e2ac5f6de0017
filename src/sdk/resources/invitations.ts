import type { Api } from '../api.js';

export const invitations = (api: Api) => ({
  list: api.plain('GET /api/workspaces/current/invitations'),
  create: api.body('POST /api/workspaces/current/invitations'),
  revoke: api.plain('DELETE /api/workspaces/current/invitations/{invitation_id}'),
  get: api.plain('GET /api/workspaces/invitations/{token}'),
  accept: api.plain('POST /api/workspaces/invitations/{token}/accept'),
});
