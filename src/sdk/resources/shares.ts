import type { Api } from '../api.js';

export const shares = (api: Api) => ({
  create: api.body('POST /api/shares'),
  list: api.query('GET /api/shares'),
  get: api.plain('GET /api/shares/{share_id}'),
  update: api.body('PATCH /api/shares/{share_id}'),
  revoke: api.plain('DELETE /api/shares/{share_id}'),
});

/** The visitor's side of a share, by its token. These need no credential. */
export const publicShares = (api: Api) => ({
  get: api.query('GET /api/public/shares/{token}'),
  unlock: api.body('POST /api/public/shares/{token}/unlock'),
  startDownload: api.body('POST /api/public/shares/{token}/downloads'),
  preview: api.query('GET /api/public/shares/{token}/preview', { raw: true }),
});
