import { z } from 'zod';
import { access } from './access.js';
import { clampedInteger, flag, id, items, timestamp } from './common.js';
import { operation } from './operation.js';

export const notificationKind = z.enum([
  'malware.detected',
  'delivery.threshold',
  'storage.nearly_full',
  'storage.damaged',
  'backup.failed',
  'api_key.expiring',
  'cdn.failing',
  'migration.completed',
  'replacement.submitted',
  'request.submitted',
  'widget.submitted',
  'share.downloaded',
  'schedule.failed',
  'schedule.skipped',
]);
export type NotificationKind = z.output<typeof notificationKind>;

export const notification = z.object({
  id,
  kind: notificationKind,
  title: z.string(),
  body: z.string(),
  url: z.string().describe('The page of the dashboard that it is about'),
  resource: z.record(z.string(), z.union([z.string(), z.number()])),
  readAt: timestamp.nullable(),
  createdAt: timestamp,
});
export type Notification = z.output<typeof notification>;

const channels = z.object({ app: z.boolean(), email: z.boolean(), webhook: z.boolean() });
export type NotificationChannels = z.output<typeof channels>;

export const notificationPreferences = z.object({
  kinds: z.record(notificationKind, channels),
  webhookUrl: z.string().nullable().describe('Masked, since the URL may be a credential'),
});
export type NotificationPreferences = z.output<typeof notificationPreferences>;

export const notificationOperations = {
  listNotifications: operation({
    method: 'GET',
    path: '/api/notifications',
    summary: 'List your notifications in this workspace, newest first',
    access: access.memberSession,
    scope: 'assets:read',
    cost: 'read',
    query: z.object({
      limit: clampedInteger(1, 100, 50),
      before: id.optional().describe('The last `id` of the page before'),
    }),
    response: items(notification).extend({ unreadCount: z.int() }),
  }),
  markNotificationsRead: operation({
    method: 'POST',
    path: '/api/notifications/read',
    summary: 'Mark some of your notifications as read, or all',
    access: access.memberSession,
    scope: 'assets:write',
    cost: 'write',
    body: z.object({ ids: z.array(id).min(1).max(100).optional() }),
    response: flag('updated'),
  }),
  getNotificationPreferences: operation({
    method: 'GET',
    path: '/api/notifications/preferences',
    summary: 'Read how each kind of notification reaches you',
    access: access.memberSession,
    scope: 'assets:read',
    cost: 'read',
    response: notificationPreferences,
  }),
  setNotificationPreferences: operation({
    method: 'PUT',
    path: '/api/notifications/preferences',
    summary: 'Choose how each kind of notification reaches you',
    description:
      'Whatever is left out keeps its value. A Discord, Slack or Teams URL gets chat messages, any other JSON.',
    access: access.memberSession,
    scope: 'assets:write',
    cost: 'write',
    body: z.object({
      kinds: z.partialRecord(notificationKind, channels.partial()).default({}),
      webhookUrl: z.string().min(12).max(2048).nullish(),
    }),
    response: notificationPreferences,
    errors: { 422: '`invalid_webhook_url`' },
  }),
};
