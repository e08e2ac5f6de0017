import type { Api } from '../api.js';

export const webhooks = (api: Api) => ({
  list: api.plain('GET /api/platform/webhooks'),
  create: api.body('POST /api/platform/webhooks'),
  test: api.plain('POST /api/platform/webhooks/{webhook_id}/test'),
  deliveries: api.plain('GET /api/platform/webhooks/{webhook_id}/deliveries'),
  redeliver: api.plain('POST /api/platform/webhooks/{webhook_id}/deliveries/{delivery_id}/retry'),
  delete: api.plain('DELETE /api/platform/webhooks/{webhook_id}'),
});
