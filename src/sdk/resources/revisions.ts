import type { Api } from '../api.js';

export const revisions = (api: Api) => ({
  list: api.plain('GET /api/assets/{asset_id}/versions'),
  page: api.query('GET /api/assets/{asset_id}/history'),
  label: api.body('PATCH /api/assets/{asset_id}/versions/{version}'),
  promote: api.plain('POST /api/assets/{asset_id}/versions/{version}/promote'),
  delete: api.query('DELETE /api/assets/{asset_id}/versions/{version}'),
});
