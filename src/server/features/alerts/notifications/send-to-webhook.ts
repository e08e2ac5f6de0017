import { Job } from '../../../platform/jobs/index.js';
import type { Services } from '../../feature.js';
import { chatBody, destinationOf, postJson, postPaced, sortedJson } from '../webhooks/index.js';
import { toNotification } from './inbox.js';
import { storedPreferences } from './preferences.js';
import type { NotificationRow } from './tables.js';

export const webhookJob = new Job<NotificationRow>('notifications.webhook', { attempts: 5, concurrency: 16 });

/** To the URL that the person has now: one who has left the workspace gets nothing. */
export async function sendToWebhook(services: Services, row: NotificationRow, signal: AbortSignal): Promise<void> {
  const { webhook_url } = await storedPreferences(services.db.read, {
    workspaceId: row.workspace_id,
    userId: row.user_id,
  });
  if (!webhook_url) return;
  const url = services.secrets.decrypt(webhook_url);
  const { readAt: _readAt, ...notification } = toNotification(services, row);
  const destination = destinationOf(url);
  const body =
    destination === 'generic'
      ? sortedJson(notification)
      : chatBody(destination, { title: row.title, description: row.body, fields: [], url: notification.url });
  const send = () => postJson(services, url, body, { signal });
  const { error } = await (destination === 'generic'
    ? send()
    : postPaced(services, { url, queuedAt: row.created_at, signal }, send));
  if (error) throw new Error(error);
}
