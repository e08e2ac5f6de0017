import type { Api } from '../api.js';

export const tags = (api: Api) => ({
  list: api.query('GET /api/tags'),
  apply: api.body('POST /api/tags/apply'),
});
