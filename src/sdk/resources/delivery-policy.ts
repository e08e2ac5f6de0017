import type { Api } from '../api.js';

export const deliveryPolicy = (api: Api) => ({
  get: api.plain('GET /api/platform/delivery-policy'),
  set: api.body('PUT /api/platform/delivery-policy'),
});
