import type { Api } from '../api.js';

export const webhooks = (api: Api) => ({
  list: api.plain('GET /api/platform/webhooks'),
  create: api.body('POST /api/platform/webhooks'),
  test: api.plain('POST /api/platform/webhooks/{webhook_id}/test'),
  deliveries: api.queryInOptions('GET /api/platform/webhooks/{webhook_id}/deliveries'),
  losses: api.plain('GET /api/operations/webhook-losses'),
  redeliver: api.plain('POST /api/platform/webhooks/{webhook_id}/deliveries/{delivery_id}/retry'),
  delete: api.plain('DELETE /api/platform/webhooks/{webhook_id}'),
});
