import { type NotificationPreferences, notificationKind } from '../../../../contract/notifications.js';
import type { Reader } from '../../../platform/db/index.js';
import { writeLocked } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';
import { destinationOf, maskUrl, requireWebhookUrl } from '../webhooks/index.js';
import { type Choices, channelsFor } from './kinds.js';
import type { PreferencesRow } from './tables.js';

interface Member {
  workspaceId: string;
  userId: string;
}

export async function storedPreferences(db: Reader, { workspaceId, userId }: Member): Promise<PreferencesRow> {
  const own = db
    .selectFrom('notification_preferences')
    .selectAll()
    .where('workspace_id', '=', workspaceId)
    .where('user_id', '=', userId);
  return (
    (await own.executeTakeFirst()) ?? { workspace_id: workspaceId, user_id: userId, kinds: '{}', webhook_url: null }
  );
}

export async function readPreferences({ db, secrets }: Services, member: Member): Promise<NotificationPreferences> {
  const stored = await storedPreferences(db.read, member);
  const url = stored.webhook_url && secrets.decrypt(stored.webhook_url);
  const kinds = notificationKind.options.map((kind) => [kind, channelsFor(kind, JSON.parse(stored.kinds))]);
  return {
    kinds: Object.fromEntries(kinds),
    webhookUrl: url && maskUrl(url, destinationOf(url).replace('generic', 'https')),
  };
}

export async function changePreferences(
  services: Services,
  member: Member,
  { kinds, webhookUrl }: { kinds: Choices; webhookUrl?: string | null | undefined },
): Promise<void> {
  if (webhookUrl) await requireWebhookUrl(services, webhookUrl);
  await writeLocked(services.db, member.workspaceId, async (tx) => {
    const stored = await storedPreferences(tx, member);
    const choices: Choices = JSON.parse(stored.kinds);
    for (const kind of notificationKind.options) if (kinds[kind]) choices[kind] = { ...choices[kind], ...kinds[kind] };
    const webhook_url =
      webhookUrl === undefined ? stored.webhook_url : webhookUrl && services.secrets.encrypt(webhookUrl);
    const change = { kinds: JSON.stringify(choices), webhook_url };
    await tx
      .insertInto('notification_preferences')
      .values({ ...stored, ...change })
      .onConflict((conflict) => conflict.columns(['workspace_id', 'user_id']).doUpdateSet(change))
      .execute();
  });
}
