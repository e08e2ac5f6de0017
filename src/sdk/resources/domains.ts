import type { Api } from '../api.js';

export const domains = (api: Api) => ({
  list: api.plain('GET /api/platform/domains'),
  add: api.body('POST /api/platform/domains'),
  verify: api.plain('POST /api/platform/domains/{domain_id}/verify'),
  remove: api.plain('DELETE /api/platform/domains/{domain_id}'),
  ask: api.query('GET /api/public/domains/ask'),
});
