import { sql } from 'kysely';
import { formatTimestamp } from '../../../../contract/time.js';
import type { WebhookDelivery } from '../../../../contract/webhooks.js';
import { fail } from '../../../http/errors.js';
import { hour, minute } from '../../../platform/clock.js';
import { type Database, deleteBatch, prune, type Reader } from '../../../platform/db/index.js';
import { on } from '../../../platform/hooks.js';
import { newId } from '../../../platform/ids.js';
import { type Chore, Job } from '../../../platform/jobs/index.js';
import { eventRetention } from '../../core/events/index.js';
import { limitError, periodOf, planOf } from '../../core/plans/index.js';
import { workspaceClearing, writeLocked } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';
import { getWebhook } from './manage-webhooks.js';
import { addDelivery, consumeDeliveryQuota, deliveriesResource } from './queue-deliveries.js';
import { post, queueAttempt, recordAttempt } from './send-delivery.js';
import type { DeliveryRow } from './tables.js';

const toDelivery = (row: DeliveryRow): WebhookDelivery => ({
  id: row.id,
  event: row.event_type,
  status: row.status,
  attempts: row.attempts,
  responseStatus: row.response_status,
  error: row.error,
  createdAt: formatTimestamp(row.created_at),
});

const deliveriesOf = (db: Reader, webhookId: string) =>
  db.selectFrom('webhook_deliveries').selectAll().where('webhook_id', '=', webhookId);

export async function listDeliveries(
  db: Database,
  workspaceId: string,
  webhookId: string,
  status: WebhookDelivery['status'] | undefined,
): Promise<WebhookDelivery[]> {
  const webhook = await getWebhook(db.read, workspaceId, webhookId);
  const newest = deliveriesOf(db.read, webhook.id).orderBy('id', 'desc').limit(50);
  // No index holds the status, so a rare one takes a long search.
  return (await (status ? db.report(newest.where('status', '=', status)) : newest.execute())).map(toDelivery);
}

/** Another five attempts, which do not count against the allowance again. */
export function redeliver(
  services: Services,
  workspaceId: string,
  webhookId: string,
  deliveryId: string,
): Promise<WebhookDelivery> {
  return writeLocked(services.db, workspaceId, async (tx) => {
    const webhook = await getWebhook(tx, workspaceId, webhookId);
    const delivery =
      (await deliveriesOf(tx, webhook.id).where('id', '=', deliveryId).executeTakeFirst()) ??
      fail(404, 'Delivery not found');
    if (delivery.status !== 'delivered' && delivery.status !== 'failed') fail(409, 'The delivery is still being tried');
    await tx.updateTable('webhook_deliveries').set({ status: 'queued' }).where('id', '=', delivery.id).execute();
    await queueAttempt(services, tx, webhook, delivery.id);
    return toDelivery({ ...delivery, status: 'queued' });
  });
}

const testMessage = {
  title: 'Test message',
  description: 'This webhook works.',
  fields: [],
  path: '/settings/webhooks',
};

/** Ends a test whose request did not get to. */
export const endTestJob = new Job<{ deliveryId: string }>('webhooks.end-test');

/** Sent at once, and not retried. */
export async function sendTest(
  services: Services,
  workspaceId: string,
  webhookId: string,
): Promise<{ delivered: boolean; responseStatus: number; deliveryId: string }> {
  const { db, clock } = services;
  const { webhook, delivery } = await writeLocked(db, workspaceId, async (tx, workspace) => {
    const webhook = await getWebhook(tx, workspaceId, webhookId);
    if (!(await consumeDeliveryQuota(services, tx, workspace))) {
      const limit = planOf(services, workspace).webhookDeliveriesPerMonth;
      const excess = {
        resource: deliveriesResource,
        limit,
        usage: limit,
        resetAt: periodOf(workspace, clock.now()).end,
      };
      throw limitError(services, workspace, 409, {
        code: 'feature_limit_reached',
        message: "This month's webhook deliveries are used up",
        ...excess,
      });
    }
    const event = {
      id: `evt_${newId().replaceAll('-', '')}`,
      type: 'webhook.test',
      data: { webhookId, test: true },
      createdAt: clock.now(),
    };
    const delivery = await addDelivery(services, tx, webhook, event, {
      status: 'processing',
      describe: async () => testMessage,
    });
    await services.jobs.enqueue(tx, endTestJob, { deliveryId: delivery.id }, { runAt: clock.now() + minute });
    return { webhook, delivery };
  });
  const outcome = await post(services, webhook, delivery);
  await db.write((tx) => recordAttempt(tx, delivery, outcome, false));
  const result = { responseStatus: outcome.response_status as number, deliveryId: delivery.id };
  return outcome.error === null
    ? { delivered: true, ...result }
    : fail(502, { code: 'webhook_delivery_failed', message: outcome.error, ...result });
}

export const pruneDeliveries = ({ db, clock }: Services): Chore => ({
  name: 'prune-webhook-deliveries',
  every: hour,
  run: (signal) =>
    prune(
      db,
      'webhook_deliveries',
      sql`created_at < ${clock.now() - eventRetention} and status not in ('queued', 'retrying')`,
      signal,
    ),
});

export const clearDeliveries = on(workspaceClearing, (tx, { workspaceId }) =>
  deleteBatch(
    tx,
    'webhook_deliveries',
    sql`webhook_id in (select id from webhooks where workspace_id = ${workspaceId})`,
  ),
);
