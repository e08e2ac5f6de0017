import { useState } from 'react';
import type { Permission } from '../../contract/access.js';
import type { NotificationChannels, NotificationKind, NotificationPreferences } from '../../contract/notifications.js';
import { mutate, useAction, useApi, useCan, useServerInfo } from '../app/index.js';
import { ActionRow, SaveForm } from '../settings/parts.js';
import { Button, type Column, Field, Input, Loaded, Notice, Section, Table } from '../ui/index.js';

type Topic = [kind: NotificationKind, label: string, needs: Permission | 'operator'];
const topics: Topic[] = [
  ['malware.detected', 'Malware is found', 'workspace:admin'],
  ['storage.nearly_full', 'Storage is nearly full', 'workspace:admin'],
  ['storage.damaged', 'Stored files are damaged', 'operator'],
  ['backup.failed', 'A scheduled backup fails', 'operator'],
  ['delivery.threshold', 'Delivery nears its allowance', 'workspace:admin'],
  ['api_key.expiring', 'An API key is about to expire', 'workspace:admin'],
  ['cdn.failing', 'The CDN cannot be purged', 'workspace:admin'],
  ['replacement.submitted', 'Someone sends a new version', 'assets:write'],
  ['request.submitted', 'A request form is submitted', 'assets:write'],
  ['widget.submitted', 'A widget receives files', 'assets:write'],
  ['share.downloaded', 'A share of yours is first downloaded', 'assets:write'],
  ['schedule.failed', 'A scheduled change fails', 'assets:write'],
  ['schedule.skipped', 'A rollback is skipped because the file changed', 'assets:write'],
  ['migration.completed', 'A bulk migration ends', 'assets:write'],
];
const route = 'PUT /api/notifications/preferences';

function Channels({ rows, preferences }: { rows: Topic[]; preferences: NotificationPreferences }) {
  const mail = useServerInfo().data?.mail;
  // A tick shows at once, and is taken back if it cannot be saved.
  const [kinds, setKinds] = useState(preferences.kinds);
  const show = (kind: NotificationKind, choice: Partial<NotificationChannels>) =>
    setKinds((all) => ({ ...all, [kind]: { ...all[kind], ...choice } }));
  const choose = useAction(async (kind: NotificationKind, channel: keyof NotificationChannels, on: boolean) => {
    show(kind, { [channel]: on });
    await mutate(route, { body: { kinds: { [kind]: { [channel]: on } } } }).catch((error) => {
      show(kind, { [channel]: !on });
      throw error;
    });
  });
  const column = (channel: keyof NotificationChannels, header: string, works: boolean): Column<Topic> => ({
    header,
    cell: ([kind, label]) => (
      <input
        type="checkbox"
        className="block size-4"
        aria-label={`${header}: ${label}`}
        disabled={!works}
        checked={works && kinds[kind][channel]}
        onChange={({ target }) => choose.run(kind, channel, target.checked)}
      />
    ),
  });
  const columns: Column<Topic>[] = [
    { header: 'When', cell: ([, label]) => label },
    column('app', 'Bell', true),
    column('email', 'Email', mail !== false),
    column('webhook', 'Webhook', preferences.webhookUrl !== null),
  ];
  return (
    <div className="flex flex-col gap-3">
      {mail === false && (
        <Notice title="This server sends no mail">The operator turns it on with HOLDFAST_SMTP_URL.</Notice>
      )}
      <Table label="Notifications" rows={rows} rowKey={([kind]) => kind} columns={columns} />
    </div>
  );
}

function OwnWebhook({ url }: { url: string | null }) {
  const remove = useAction(() => mutate(route, { body: { webhookUrl: null } }), 'Webhook removed');
  return (
    <Section
      title="Your own webhook"
      description="Slack, Discord and Teams get chat messages. Any other URL gets JSON."
    >
      {url ? (
        <ActionRow
          title={url}
          action={
            <Button busy={remove.busy} onClick={() => remove.run()}>
              Remove
            </Button>
          }
        >
          It gets whatever is ticked under Webhook.
        </ActionRow>
      ) : (
        <SaveForm onSubmit={({ text }) => mutate(route, { body: { webhookUrl: text('url') } })}>
          <Field label="Webhook URL">
            <Input name="url" type="url" required maxLength={2048} placeholder="https://" />
          </Field>
        </SaveForm>
      )}
    </Section>
  );
}

export default function NotificationsPage() {
  const can = useCan();
  const query = useApi('GET /api/notifications/preferences', {}, { gcTime: 0 });
  const rows = topics.filter(([, , needs]) => can(needs));
  if (rows.length === 0) return <Notice>Notifications are about things to act on, so viewers get none.</Notice>;
  return (
    <Loaded query={query}>
      {(preferences) => (
        <>
          <Channels rows={rows} preferences={preferences} />
          <OwnWebhook url={preferences.webhookUrl} />
        </>
      )}
    </Loaded>
  );
}
