import type { Api } from '../api.js';

export const reference = (api: Api) => ({
  openApi: api.plain('GET /api/openapi.json'),
});
