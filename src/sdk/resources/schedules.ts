import type { Api } from '../api.js';

export const schedules = (api: Api) => ({
  create: api.body('POST /api/assets/{asset_id}/scheduled-revisions'),
  list: api.plain('GET /api/assets/{asset_id}/scheduled-revisions'),
  cancel: api.plain('DELETE /api/assets/{asset_id}/scheduled-revisions/{job_id}'),
});
