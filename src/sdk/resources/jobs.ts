import type { Api } from '../api.js';

export const jobs = (api: Api) => ({
  list: api.query('GET /api/operations/jobs'),
  retry: api.plain('POST /api/operations/jobs/{job_id}/retry'),
});
