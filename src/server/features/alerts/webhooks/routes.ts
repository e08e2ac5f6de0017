import { eventTypes } from '../../../../contract/events.js';
import { webhookOperations as operations } from '../../../../contract/webhooks.js';
import { type Route, route } from '../../../http/route.js';
import type { Services } from '../../feature.js';
import { listDeliveries, redeliver, sendTest } from './deliveries.js';
import { countLosses } from './losses.js';
import { createWebhook, deleteWebhook, listWebhooks } from './manage-webhooks.js';

export const webhookRoutes = (services: Services): Route[] => [
  route(operations.listWebhooks, async ({ caller }) => ({
    availableEvents: [...eventTypes],
    items: await listWebhooks(services, caller.workspaceId),
  })),
  route(operations.createWebhook, ({ caller, body }) => createWebhook(services, caller, body)),
  route(operations.testWebhook, ({ caller, params }) => sendTest(services, caller.workspaceId, params.webhook_id)),
  route(operations.listWebhookDeliveries, async ({ caller, params, query }) => ({
    items: await listDeliveries(services.db, caller.workspaceId, params.webhook_id, query.status),
  })),
  route(operations.getWebhookLosses, ({ caller }) => countLosses(services, caller.workspaceId)),
  route(operations.retryWebhookDelivery, ({ caller, params }) =>
    redeliver(services, caller.workspaceId, params.webhook_id, params.delivery_id),
  ),
  route(operations.deleteWebhook, ({ caller, params }) => deleteWebhook(services, caller, params.webhook_id)),
];
