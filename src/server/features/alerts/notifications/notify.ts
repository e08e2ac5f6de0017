import { rolePermissions } from '../../../../contract/access.js';
import type { NotificationKind } from '../../../../contract/notifications.js';
import { insertRow, type Tx } from '../../../platform/db/index.js';
import { newId } from '../../../platform/ids.js';
import { findUnconfirmed } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';
import { channelsFor, kindRules } from './kinds.js';
import { webhookJob } from './send-to-webhook.js';
import type { NotificationRow } from './tables.js';

export interface Notice {
  workspaceId: string;
  kind: NotificationKind;
  /** Plain text, as is `body`. Neither may hold a file's contents or a signed URL. */
  title: string;
  body: string;
  /** The page of the dashboard that it is about, such as `/review`. */
  path: string;
  /** The ids of what it is about. */
  resource?: Record<string, string | number>;
  /** The one person to tell, for as long as they are among those whom the kind reaches. */
  userId?: string | null;
}

/** Tells the people whom a notice concerns, each by the channels that they chose, in the transaction that causes it. */
export async function notify(services: Services, tx: Tx, notice: Notice): Promise<void> {
  const { kind, title } = notice;
  const everyone = await recipientsOf(tx, notice);
  const named = everyone.filter(({ user_id }) => user_id === notice.userId);
  for (const { workspace_id, user_id, email, kinds, webhook_url } of named.length > 0 ? named : everyone) {
    const channels = channelsFor(kind, JSON.parse(kinds ?? '{}'));
    const isOwn = workspace_id === notice.workspaceId;
    const row: NotificationRow = {
      id: newId(),
      workspace_id,
      user_id,
      kind,
      title,
      body: isOwn ? notice.body : `In the workspace “${await nameOf(tx, notice.workspaceId)}”: ${notice.body}`,
      path: inWorkspace(isOwn ? notice.path : '/admin', workspace_id),
      resource: JSON.stringify({ workspaceId: notice.workspaceId, ...notice.resource }),
      created_at: services.clock.now(),
      read_at: null,
    };
    if (channels.app) await insertRow(tx, 'notifications', row);
    if (channels.email && !(await findUnconfirmed(services, tx, user_id)))
      await services.mail.queue(tx, mailFor(services, email, row), workspace_id);
    if (channels.webhook && webhook_url)
      await services.jobs.enqueue(tx, webhookJob, row, { workspaceId: workspace_id, lane: user_id });
  }
}

/** For what concerns the server and no one workspace. */
export async function notifyOperator(services: Services, tx: Tx, notice: Omit<Notice, 'workspaceId'>): Promise<void> {
  const home = await tx
    .selectFrom('members')
    .innerJoin('users', 'users.id', 'members.user_id')
    .select('workspace_id')
    .where('is_operator', '=', 1)
    .orderBy('members.created_at')
    .executeTakeFirst();
  if (home) await notify(services, tx, { ...notice, workspaceId: home.workspace_id });
}

const inWorkspace = (path: string, id: string): string => `${path}${path.includes('?') ? '&' : '?'}workspace=${id}`;

async function nameOf(tx: Tx, workspaceId: string): Promise<string> {
  return (await tx.selectFrom('workspaces').select('name').where('id', '=', workspaceId).executeTakeFirstOrThrow())
    .name;
}

const mailFor = (
  { settings: { baseUrl } }: Services,
  to: string,
  { title, body, path, workspace_id }: NotificationRow,
) => ({
  to,
  subject: title,
  text: `${body}\n\n${baseUrl}${path}\n\nChoose what you are told of: ${baseUrl}${inWorkspace('/settings/notifications', workspace_id)}\n`,
});

async function recipientsOf(tx: Tx, { workspaceId, kind }: Notice) {
  const { permission, reachesOperator } = kindRules[kind];
  const memberships = tx
    .selectFrom('members')
    .innerJoin('users', 'users.id', 'members.user_id')
    .leftJoin('notification_preferences as chosen', (join) =>
      join.onRef('chosen.workspace_id', '=', 'members.workspace_id').onRef('chosen.user_id', '=', 'members.user_id'),
    )
    .select(['members.workspace_id', 'members.user_id', 'email', 'role', 'kinds', 'webhook_url']);
  const members = await memberships.where('members.workspace_id', '=', workspaceId).execute();
  const recipients = members.filter(({ role }) => permission && rolePermissions[role].includes(permission));
  if (!reachesOperator) return recipients;
  // The operator hears of other workspaces in the first one that they joined.
  const operator = await memberships.where('is_operator', '=', 1).orderBy('members.created_at').limit(1).execute();
  return [...recipients, ...operator.filter(({ user_id }) => !recipients.some((member) => member.user_id === user_id))];
}
