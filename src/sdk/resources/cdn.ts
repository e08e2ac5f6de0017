import type { Api } from '../api.js';

export const cdn = (api: Api) => ({
  list: api.plain('GET /api/platform/cdn'),
  connect: api.body('POST /api/platform/cdn'),
  update: api.body('PUT /api/platform/cdn/{connection_id}'),
  test: api.plain('POST /api/platform/cdn/{connection_id}/test'),
  disconnect: api.plain('DELETE /api/platform/cdn/{connection_id}'),
  purge: api.body('POST /api/platform/cdn/purge'),
});
