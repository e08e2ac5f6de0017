import { insertRow, prepared, type Tx } from '../../../platform/db/index.js';
import { type Listener, on } from '../../../platform/hooks.js';
import { newId } from '../../../platform/ids.js';
import { eventRecorded, type WorkspaceEvent } from '../../core/events/index.js';
import { addUsage, periodOf, planOf, readUsage } from '../../core/plans/index.js';
import { lockWorkspace, type WorkspaceRow } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';
import type { LockedTx } from '../../locked.js';
import { chatBody } from './chat-formats.js';
import { type Description, describeEvent } from './describe-event.js';
import { sortedJson } from './post.js';
import { queueAttempt } from './send-delivery.js';
import type { DeliveryRow, WebhookRow } from './tables.js';

export const deliveriesResource = 'webhook_deliveries';
export const droppedResource = 'webhook_deliveries_dropped';

/** Names one of a workspace's counters in the present period. */
export const counterOf = ({ clock }: Services, workspace: WorkspaceRow, resource: string) => ({
  workspace_id: workspace.id,
  resource,
  period_start: periodOf(workspace, clock.now()).start,
});

const webhooksOf = prepared((db, { workspaceId }: { workspaceId: string }) =>
  db
    .selectFrom('webhooks')
    .innerJoin('workspaces', 'workspaces.id', 'webhooks.workspace_id')
    .selectAll('webhooks')
    .where('workspace_id', '=', workspaceId)
    .where('workspaces.deleted_at', 'is', null)
    .where('webhooks.deleted_at', 'is', null)
    .orderBy('webhooks.id'),
);

/** Takes one delivery from the month's allowance; false if it is used up. */
export async function consumeDeliveryQuota(
  services: Services,
  tx: LockedTx,
  workspace: WorkspaceRow,
): Promise<boolean> {
  const key = counterOf(services, workspace, deliveriesResource);
  if ((await readUsage(tx, key)) >= planOf(services, workspace).webhookDeliveriesPerMonth) return false;
  await addUsage(tx, key, 1);
  return true;
}

type Envelope = Omit<WorkspaceEvent, 'type' | 'workspaceId'> & { type: string };

export async function addDelivery(
  { settings, clock }: Services,
  tx: Tx,
  webhook: WebhookRow,
  { id, type, data, createdAt }: Envelope,
  { status, describe }: { status: DeliveryRow['status']; describe(): Promise<Description> },
): Promise<DeliveryRow> {
  const destination = webhook.destination_type;
  const body =
    destination === 'generic'
      ? sortedJson({ id, type, data, createdAt: new Date(createdAt).toISOString() })
      : await describe().then(({ path, ...message }) =>
          chatBody(destination, { ...message, url: `${settings.baseUrl}${path}?workspace=${webhook.workspace_id}` }),
        );
  const unsent = { status, attempts: 0, response_status: null, error: null, created_at: clock.now() };
  const row = { id: newId(), webhook_id: webhook.id, event_id: id, event_type: type, body, ...unsent };
  await insertRow(tx, 'webhook_deliveries', row);
  return row;
}

/** Runs in the transaction that causes the event, so a crash cannot come between the two. */
export const queueDeliveries = (services: Services): Listener =>
  on(eventRecorded, async (tx, event) => {
    const subscribed = async () =>
      (await webhooksOf(tx, event)).filter((webhook) => webhook.events.split(' ').includes(event.type));
    if ((await subscribed()).length === 0) return;
    const { locked, workspace } = await lockWorkspace(tx, event.workspaceId);
    // Read again under the lock: one may have been deleted meanwhile.
    for (const webhook of await subscribed()) {
      if (!(await consumeDeliveryQuota(services, locked, workspace))) {
        await addUsage(locked, counterOf(services, workspace, droppedResource), 1);
        continue;
      }
      const delivery = await addDelivery(services, tx, webhook, event, {
        status: 'queued',
        describe: () => describeEvent(tx, event),
      });
      await queueAttempt(services, tx, webhook, delivery.id);
    }
  });
