import type { Api } from '../api.js';

export const inbox = (api: Api) => ({
  list: api.plain('GET /api/inbox'),
});
