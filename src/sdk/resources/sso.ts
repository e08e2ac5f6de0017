import type { Api } from '../api.js';

export const sso = (api: Api) => ({
  get: api.plain('GET /api/platform/sso'),
  set: api.body('PUT /api/platform/sso'),
  link: api.plain('POST /api/platform/sso/link'),
});
