import type { Api } from '../api.js';

export const analytics = (api: Api) => ({
  summary: api.query('GET /api/analytics/summary'),
  series: api.query('GET /api/analytics/series'),
  topFiles: api.query('GET /api/analytics/objects'),
  sources: api.query('GET /api/analytics/sources'),
  activity: api.query('GET /api/analytics/activity'),
  storage: api.query('GET /api/analytics/storage'),
});
