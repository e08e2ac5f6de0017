import type { Api } from '../api.js';

export const presets = (api: Api) => ({
  list: api.plain('GET /api/platform/transform-presets'),
  save: api.body('PUT /api/platform/transform-presets/{name}'),
  delete: api.plain('DELETE /api/platform/transform-presets/{name}'),
});
