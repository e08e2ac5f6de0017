import type { Api } from '../api.js';

export const admin = (api: Api) => ({
  plans: api.plain('GET /api/admin/plans'),
  workspaces: api.query('GET /api/admin/workspaces'),
  updateWorkspace: api.body('PATCH /api/admin/workspaces/{workspace_id}'),
  liftSso: api.plain('DELETE /api/admin/workspaces/{workspace_id}/sso-enforcement'),
  releaseDomain: api.plain('DELETE /api/admin/domains/{hostname}'),
  scrub: api.plain('GET /api/admin/scrub'),
  backups: api.plain('GET /api/admin/backups'),
  startBackup: api.plain('POST /api/admin/backups'),
  users: api.query('GET /api/admin/users'),
  resetPassword: api.plain('POST /api/admin/users/{user_id}/password-reset'),
  resetTwoFactor: api.plain('DELETE /api/admin/users/{user_id}/two-factor'),
});
