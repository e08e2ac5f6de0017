import type { Api } from '../api.js';

export const signedLinks = (api: Api) => ({
  create: api.query('POST /api/assets/{asset_id}/signed-url'),
  list: api.plain('GET /api/assets/{asset_id}/signed-urls'),
  revoke: api.plain('DELETE /api/assets/{asset_id}/signed-urls/{grant_id}'),
});
