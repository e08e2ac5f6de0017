import type { Api } from '../api.js';

/** App keys belong to a person, so these need a session token. */
export const s3Keys = (api: Api) => ({
  create: api.body('POST /api/s3-keys'),
  list: api.queryInOptions('GET /api/s3-keys'),
  revoke: api.plain('DELETE /api/s3-keys/{key_id}'),
});
