import { handle } from '../../../platform/jobs/index.js';
import type { Feature, Services } from '../../feature.js';
import { clearDeliveries, endTestJob, pruneDeliveries } from './deliveries.js';
import { clearWebhook, clearWebhookJob } from './manage-webhooks.js';
import { queueDeliveries } from './queue-deliveries.js';
import { webhookRoutes } from './routes.js';
import { abandonDelivery, sendDelivery, sendJob } from './send-delivery.js';

export { chatBody } from './chat-formats.js';
export { describeEvent } from './describe-event.js';
export { destinationOf, maskUrl, requireWebhookUrl } from './destinations.js';
export { postPaced } from './pacing.js';
export { postJson, sortedJson } from './post.js';

export const webhooks = (services: Services): Feature => ({
  routes: webhookRoutes(services),
  listeners: [queueDeliveries(services), clearDeliveries],
  jobs: [
    handle(
      sendJob,
      (payload, { signal }) => sendDelivery(services, payload, signal),
      (tx, { deliveryId }) => abandonDelivery(tx, deliveryId, ['queued', 'retrying']),
    ),
    handle(endTestJob, ({ deliveryId }) => services.db.write((tx) => abandonDelivery(tx, deliveryId, ['processing']))),
    handle(clearWebhookJob, ({ webhookId }, { signal }) => clearWebhook(services, webhookId, signal)),
  ],
  chores: [pruneDeliveries(services)],
});
