import { sql } from 'kysely';
import { type EventType, eventTypes } from '../../../../contract/events.js';
import { formatTimestamp } from '../../../../contract/time.js';
import type { DestinationType, Webhook } from '../../../../contract/webhooks.js';
import { fail } from '../../../http/errors.js';
import { newToken } from '../../../platform/crypto/tokens.js';
import { deleteBatch, insertRow, type Reader } from '../../../platform/db/index.js';
import { newId } from '../../../platform/ids.js';
import { Job } from '../../../platform/jobs/index.js';
import { recordAudit, type WorkspaceActor } from '../../core/events/index.js';
import { requireBelowLimit } from '../../core/plans/index.js';
import { writeLocked } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';
import { maskUrl, requireWebhookUrl } from './destinations.js';
import type { WebhookRow } from './tables.js';

export const clearWebhookJob = new Job<{ webhookId: string }>('webhooks.clear', { concurrency: 1 });

const webhooksIn = (db: Reader, workspaceId: string) =>
  db.selectFrom('webhooks').selectAll().where('workspace_id', '=', workspaceId).where('deleted_at', 'is', null);

export async function getWebhook(db: Reader, workspaceId: string, id: string): Promise<WebhookRow> {
  return (await webhooksIn(db, workspaceId).where('id', '=', id).executeTakeFirst()) ?? fail(404, 'Webhook not found');
}

function toWebhook({ secrets }: Services, row: WebhookRow): Webhook {
  const url = secrets.decrypt(row.url);
  return {
    id: row.id,
    url: row.destination_type === 'generic' ? url : maskUrl(url, row.destination_type),
    destinationType: row.destination_type,
    events: row.events.split(' ') as EventType[],
    // The only way to turn an endpoint off is to delete it.
    enabled: true,
    createdAt: formatTimestamp(row.created_at),
  };
}

export async function listWebhooks(services: Services, workspaceId: string): Promise<Webhook[]> {
  return (await webhooksIn(services.db.read, workspaceId).orderBy('id').execute()).map((row) =>
    toWebhook(services, row),
  );
}

export async function createWebhook(
  services: Services,
  by: WorkspaceActor,
  { url, events, destinationType }: { url: string; events: string[]; destinationType: DestinationType },
): Promise<Webhook & { secret?: string | undefined }> {
  const { db, secrets, clock } = services;
  const unsupported = [...new Set(events)].filter((event) => !eventTypes.includes(event as EventType));
  if (unsupported.length > 0) {
    fail(422, {
      code: 'unsupported_webhook_events',
      message: `Unsupported events: ${unsupported.join(', ')}`,
      events: unsupported,
    });
  }
  await requireWebhookUrl(services, url, destinationType);
  const secret = destinationType === 'generic' ? newToken('whsec_') : undefined;
  const row: WebhookRow = {
    id: newId(),
    workspace_id: by.workspaceId,
    url: secrets.encrypt(url),
    destination_type: destinationType,
    events: [...new Set(events)].join(' '),
    secret: secret ? secrets.encrypt(secret) : null,
    created_at: clock.now(),
    deleted_at: null,
  };
  await writeLocked(db, by.workspaceId, async (tx, workspace) => {
    requireBelowLimit(services, workspace, 'webhookEndpoints', (await webhooksIn(tx, workspace.id).execute()).length);
    await insertRow(tx, 'webhooks', row);
    await recordAudit(services, tx, by, {
      action: 'workspace.webhook_create',
      metadata: { webhookId: row.id, destinationType },
    });
  });
  return { ...toWebhook(services, row), secret };
}

/** It is gone for callers at once. Its deliveries, which may be millions, go in the background. */
export function deleteWebhook(services: Services, by: WorkspaceActor, id: string): Promise<void> {
  return writeLocked(services.db, by.workspaceId, async (tx) => {
    await getWebhook(tx, by.workspaceId, id);
    await tx.updateTable('webhooks').set({ deleted_at: services.clock.now() }).where('id', '=', id).execute();
    await services.jobs.enqueue(tx, clearWebhookJob, { webhookId: id }, { workspaceId: by.workspaceId });
    await recordAudit(services, tx, by, { action: 'workspace.webhook_delete', metadata: { webhookId: id } });
  });
}

export function clearWebhook({ db }: Services, webhookId: string, signal: AbortSignal): Promise<void> {
  return db.writeInSteps(async (tx) => {
    if (await deleteBatch(tx, 'webhook_deliveries', sql`webhook_id = ${webhookId}`)) return true;
    await tx.deleteFrom('webhooks').where('id', '=', webhookId).execute();
    return false;
  }, signal);
}
