import type { Api } from '../api.js';

export const inbox = (api: Api) => ({
  list: api.plain('GET /api/inbox'),
  obstacle: api.query('GET /api/inbox/{item_id}/obstacle'),
});
