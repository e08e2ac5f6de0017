import { sql } from 'kysely';
import type { Notification } from '../../../../contract/notifications.js';
import { formatTimestamp } from '../../../../contract/time.js';
import type { MemberCaller } from '../../../http/caller.js';
import { day, hour } from '../../../platform/clock.js';
import { prune } from '../../../platform/db/index.js';
import type { Chore } from '../../../platform/jobs/index.js';
import type { Services } from '../../feature.js';
import type { NotificationRow } from './tables.js';

export const toNotification = ({ settings }: Services, row: NotificationRow): Notification => ({
  id: row.id,
  kind: row.kind,
  title: row.title,
  body: row.body,
  url: settings.baseUrl + row.path,
  resource: JSON.parse(row.resource),
  readAt: formatTimestamp(row.read_at),
  createdAt: formatTimestamp(row.created_at),
});

export async function readInbox(
  services: Services,
  { workspaceId, userId }: MemberCaller,
  { limit, before }: { limit: number; before?: string | undefined },
): Promise<{ items: Notification[]; unreadCount: number }> {
  const own = services.db.read
    .selectFrom('notifications')
    .where('workspace_id', '=', workspaceId)
    .where('user_id', '=', userId);
  const rows = await (before ? own.where('id', '<', before) : own)
    .selectAll()
    .orderBy('id', 'desc')
    .limit(limit)
    .execute();
  const unread = own.where('read_at', 'is', null).select((eb) => eb.fn.countAll<number>().as('count'));
  return {
    items: rows.map((row) => toNotification(services, row)),
    unreadCount: (await unread.executeTakeFirstOrThrow()).count,
  };
}

export async function markRead(
  { db, clock }: Services,
  { workspaceId, userId }: MemberCaller,
  ids?: string[],
): Promise<void> {
  await db.write((tx) => {
    const unread = tx
      .updateTable('notifications')
      .set({ read_at: clock.now() })
      .where('workspace_id', '=', workspaceId)
      .where('user_id', '=', userId)
      .where('read_at', 'is', null);
    return (ids ? unread.where('id', 'in', ids) : unread).execute();
  });
}

export const pruneNotifications = ({ db, clock }: Services): Chore => ({
  name: 'prune-notifications',
  every: hour,
  run: (signal) => prune(db, 'notifications', sql`created_at < ${clock.now() - 90 * day}`, signal),
});
