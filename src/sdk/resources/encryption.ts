import type { Api } from '../api.js';

export const encryption = (api: Api) => ({
  set: api.query('POST /api/orgs/{workspace_id}/encryption'),
});
