import { randomInt } from 'node:crypto';
import { second } from '../../../platform/clock.js';
import { signatureHeaders } from '../../../platform/crypto/call-signature.js';
import type { Tx } from '../../../platform/db/index.js';
import { Job } from '../../../platform/jobs/index.js';
import type { Services } from '../../feature.js';
import { postPaced } from './pacing.js';
import { type Outcome, postJson } from './post.js';
import type { DeliveryRow, WebhookRow } from './tables.js';

const maxAttempts = 5;
/** How many sends one endpoint may have in flight on a node, so that one that hangs cannot hold up the others. */
const lanesPerEndpoint = 4;

/** One attempt. `attempt` counts from 1 in each round, of which a redelivery starts a new one. */
export const sendJob = new Job<{ deliveryId: string; attempt: number }>('webhooks.send', { concurrency: 256 });

export async function queueAttempt(
  services: Services,
  tx: Tx,
  webhook: WebhookRow,
  deliveryId: string,
  attempt = 1,
): Promise<void> {
  const wait = attempt === 1 ? 0 : 2 ** (attempt - 1) * second;
  await services.jobs.enqueue(
    tx,
    sendJob,
    { deliveryId, attempt },
    {
      workspaceId: webhook.workspace_id,
      runAt: services.clock.now() + wait,
      // A chat gets its messages one at a time, and so in order.
      lane: `${webhook.id} ${webhook.destination_type === 'generic' ? randomInt(lanesPerEndpoint) : 0}`,
    },
  );
}

/** Each attempt is signed anew, at the time that it is sent. */
export function post(
  services: Services,
  webhook: WebhookRow,
  delivery: DeliveryRow,
  signal?: AbortSignal,
): Promise<Outcome> {
  const { secrets, clock } = services;
  const headers = webhook.secret
    ? signatureHeaders(secrets.decrypt(webhook.secret), delivery.event_id, delivery.body, clock.now())
    : undefined;
  return postJson(services, secrets.decrypt(webhook.url), delivery.body, { headers, signal });
}

/** False if another run of the same job, or a deletion, got there first. */
export async function recordAttempt(
  tx: Tx,
  delivery: DeliveryRow,
  { response_status, error }: Outcome,
  willRetry: boolean,
): Promise<boolean> {
  const failure = willRetry ? 'retrying' : 'failed';
  const { numUpdatedRows } = await tx
    .updateTable('webhook_deliveries')
    .set({ response_status, error, status: error === null ? 'delivered' : failure, attempts: delivery.attempts + 1 })
    .where('id', '=', delivery.id)
    .where('attempts', '=', delivery.attempts)
    .executeTakeFirst();
  return numUpdatedRows > 0n;
}

export async function sendDelivery(
  services: Services,
  { deliveryId, attempt }: { deliveryId: string; attempt: number },
  signal: AbortSignal,
): Promise<void> {
  const { db, log, secrets } = services;
  const delivery = await db.read
    .selectFrom('webhook_deliveries')
    .selectAll()
    .where('id', '=', deliveryId)
    .executeTakeFirst();
  if (delivery?.status !== (attempt === 1 ? 'queued' : 'retrying')) return;
  const webhook = await db.read
    .selectFrom('webhooks')
    .selectAll()
    .where('id', '=', delivery.webhook_id)
    .where('deleted_at', 'is', null)
    .executeTakeFirst();
  if (!webhook) return;
  const send = () => post(services, webhook, delivery, signal);
  const outcome = await (webhook.destination_type === 'generic'
    ? send()
    : postPaced(services, { url: secrets.decrypt(webhook.url), queuedAt: delivery.created_at, signal }, send));
  const willRetry = outcome.error !== null && attempt < maxAttempts;
  if (outcome.error !== null)
    log.warn({ webhookId: webhook.id, deliveryId, attempt, willRetry, cause: outcome.error }, 'webhook failed');
  await db.write(async (tx) => {
    const recorded = await recordAttempt(tx, delivery, outcome, willRetry);
    if (recorded && willRetry) await queueAttempt(services, tx, webhook, delivery.id, attempt + 1);
  });
}

/** Fails a delivery that has no outcome and will get none. */
export async function abandonDelivery(tx: Tx, deliveryId: string, statuses: DeliveryRow['status'][]): Promise<void> {
  await tx
    .updateTable('webhook_deliveries')
    .set({ status: 'failed', response_status: null, error: 'The server stopped or failed while sending it' })
    .where('id', '=', deliveryId)
    .where('status', 'in', statuses)
    .execute();
}
