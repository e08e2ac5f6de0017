import type { Api } from '../api.js';

export const archives = (api: Api) => ({
  create: api.body('POST /api/archives'),
  download: api.plain('GET /api/public/archives/{token}', { raw: true }),
});
