import type { Api } from '../api.js';

/** The visitor's side of a collection, by its slug. These need no credential. */
export const portals = (api: Api) => ({
  unlock: api.body('POST /api/public/collections/{slug}/unlock'),
  get: api.query('GET /api/public/collections/{slug}'),
  preview: api.query('GET /api/public/collections/{slug}/items/{item_id}/preview', { raw: true }),
  download: api.query('GET /api/public/collections/{slug}/items/{item_id}/download', { raw: true }),
  archive: api.query('GET /api/public/collections/{slug}/archive', { raw: true }),
});
