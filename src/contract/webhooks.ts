import { z } from 'zod';
import { access } from './access.js';
import { id, items, timestamp } from './common.js';
import { eventTypes } from './events.js';
import { operation } from './operation.js';

export const destinationType = z.enum(['generic', 'discord', 'slack', 'teams']);
export type DestinationType = z.output<typeof destinationType>;

export const webhook = z.object({
  id,
  url: z.string().describe('Masked for chat destinations, where the URL is the credential'),
  destinationType,
  events: z.array(z.enum(eventTypes)),
  enabled: z.boolean(),
  createdAt: timestamp,
});
export type Webhook = z.output<typeof webhook>;

export const webhookDelivery = z.object({
  id,
  event: z.string(),
  status: z.enum(['queued', 'processing', 'retrying', 'delivered', 'failed', 'cancelled']),
  attempts: z.int(),
  responseStatus: z.int().nullable(),
  error: z.string().nullable(),
  createdAt: timestamp,
});
export type WebhookDelivery = z.output<typeof webhookDelivery>;

export const webhookLosses = z.object({
  failed: z
    .array(z.object({ webhookId: id, count: z.int() }))
    .describe('Deliveries that have used up their attempts, and can be sent again. Tests are not counted.'),
  dropped: z.int().describe("Deliveries that were never made, because this period's allowance was used up"),
  resetAt: timestamp.describe('When the allowance starts again'),
});
export type WebhookLosses = z.output<typeof webhookLosses>;

const unknown = { 404: 'The workspace has no such webhook.' };

export const webhookOperations = {
  listWebhooks: operation({
    method: 'GET',
    path: '/api/platform/webhooks',
    summary: 'List webhooks and the events that they can take',
    access: access.administer,
    scope: 'workspace:read',
    cost: 'read',
    response: items(webhook).extend({ availableEvents: z.array(z.enum(eventTypes)) }),
  }),
  createWebhook: operation({
    method: 'POST',
    path: '/api/platform/webhooks',
    summary: 'Add a webhook',
    description: 'For a generic destination, the answer holds the only copy of the signing secret.',
    access: access.administer,
    scope: 'workspace:admin',
    cost: 'write',
    body: z.object({
      url: z.string().trim().min(12).max(2048),
      events: z.array(z.string().max(100)).min(1).max(10),
      destinationType: destinationType.default('generic'),
    }),
    status: 201,
    response: webhook.extend({ secret: z.string().optional() }),
    errors: { 409: '`feature_limit_reached`', 422: '`invalid_webhook_url` or `unsupported_webhook_events`' },
  }),
  testWebhook: operation({
    method: 'POST',
    path: '/api/platform/webhooks/{webhook_id}/test',
    summary: 'Send a test event and wait for the answer',
    access: access.administer,
    scope: 'workspace:admin',
    cost: 'write',
    response: z.object({ delivered: z.boolean(), responseStatus: z.int(), deliveryId: id }),
    errors: { ...unknown, 409: '`feature_limit_reached`', 502: '`webhook_delivery_failed`' },
  }),
  listWebhookDeliveries: operation({
    method: 'GET',
    path: '/api/platform/webhooks/{webhook_id}/deliveries',
    summary: 'List the last 50 deliveries, newest first',
    access: access.administer,
    scope: 'workspace:read',
    cost: 'read',
    query: z.object({ status: webhookDelivery.shape.status.optional() }),
    response: items(webhookDelivery),
    errors: unknown,
  }),
  getWebhookLosses: operation({
    method: 'GET',
    path: '/api/operations/webhook-losses',
    summary: 'Count the events that did not reach their webhooks',
    access: access.readAnalytics,
    scope: 'analytics:read',
    cost: 'read',
    response: webhookLosses,
  }),
  retryWebhookDelivery: operation({
    method: 'POST',
    path: '/api/platform/webhooks/{webhook_id}/deliveries/{delivery_id}/retry',
    summary: 'Send a delivery again, with the same event id',
    access: access.administer,
    scope: 'workspace:admin',
    cost: 'expensive',
    status: 202,
    response: webhookDelivery,
    errors: { ...unknown, 409: 'The delivery is still being tried.' },
  }),
  deleteWebhook: operation({
    method: 'DELETE',
    path: '/api/platform/webhooks/{webhook_id}',
    summary: 'Delete a webhook, with whatever it has not been sent yet',
    access: access.administer,
    scope: 'workspace:admin',
    cost: 'write',
    errors: unknown,
  }),
};
