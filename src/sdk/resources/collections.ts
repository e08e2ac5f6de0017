import type { Api } from '../api.js';

export const collections = (api: Api) => ({
  create: api.body('POST /api/collections'),
  list: api.plain('GET /api/collections'),
  get: api.plain('GET /api/collections/{collection_id}'),
  update: api.body('PATCH /api/collections/{collection_id}'),
  delete: api.plain('DELETE /api/collections/{collection_id}'),
  addItem: api.body('POST /api/collections/{collection_id}/items'),
  orderItems: api.body('PUT /api/collections/{collection_id}/items/order'),
  pinItem: api.body('PATCH /api/collections/{collection_id}/items/{item_id}'),
  removeItem: api.plain('DELETE /api/collections/{collection_id}/items/{item_id}'),
  analytics: api.plain('GET /api/collections/{collection_id}/analytics'),
});
