import type { Api } from '../api.js';

export const videos = (api: Api) => ({
  get: api.query('GET /api/assets/object/{asset_id}/video'),
  retry: api.query('POST /api/assets/object/{asset_id}/video/retry'),
});
