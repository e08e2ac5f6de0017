import type { Api } from '../api.js';

export const notifications = (api: Api) => ({
  list: api.query('GET /api/notifications'),
  markRead: api.body('POST /api/notifications/read'),
  preferences: api.plain('GET /api/notifications/preferences'),
  setPreferences: api.body('PUT /api/notifications/preferences'),
});
