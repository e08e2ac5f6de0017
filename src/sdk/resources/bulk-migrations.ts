import type { Api } from '../api.js';

export const bulkMigrations = (api: Api) => ({
  create: api.body('POST /api/platform/migrations'),
  list: api.plain('GET /api/platform/migrations'),
});
