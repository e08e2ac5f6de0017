import { Plus, Trash2, Webhook as WebhookIcon } from 'lucide-react';
import type { Webhook } from '../../../contract/webhooks.js';
import { mutate, useApi } from '../../app/index.js';
import {
  Badge,
  Button,
  Card,
  confirm,
  EmptyState,
  formatDate,
  formatNumber,
  IconButton,
  Loaded,
  openDialog,
  Section,
} from '../../ui/index.js';
import { NameCell } from '../parts.js';
import { DeliveriesDialog, SendTest } from './deliveries.js';
import { LossNotices, useWebhookLosses } from './losses.js';
import { destinationNames, eventNames } from './names.js';
import { NewWebhookDialog } from './new-webhook.js';

function Endpoint({ webhook }: { webhook: Webhook }) {
  const { id, url, destinationType, events, createdAt } = webhook;
  const failed = useWebhookLosses().data?.failed.find(({ webhookId }) => webhookId === id);
  const showDeliveries = (status?: 'failed') =>
    openDialog((close) => <DeliveriesDialog {...{ webhook, status }} onClose={close} />);
  const remove = () =>
    confirm({
      danger: true,
      title: 'Delete this webhook?',
      description: `${url} gets no more events, not even those that are waiting to be sent.`,
      confirmLabel: 'Delete webhook',
      onConfirm: () => mutate('DELETE /api/platform/webhooks/{webhook_id}', { params: { webhook_id: id } }),
    });
  return (
    <Card className="flex flex-col gap-3">
      <NameCell name={url} detail={`${destinationNames[destinationType]} · Added ${formatDate(createdAt)}`} />
      <div className="flex flex-wrap gap-1.5">
        {events.map((event) => (
          <Badge key={event}>{eventNames[event]}</Badge>
        ))}
      </div>
      <div className="flex flex-wrap gap-2">
        <Button onClick={() => showDeliveries()}>Deliveries</Button>
        {failed && <Button onClick={() => showDeliveries('failed')}>{formatNumber(failed.count)} failed</Button>}
        <SendTest webhook={webhook} />
        <IconButton icon={Trash2} label={`Delete ${url}`} className="ml-auto" onClick={remove} />
      </div>
    </Card>
  );
}

export default function WebhooksPage() {
  const losses = useWebhookLosses().data;
  const create = (
    <Button variant="primary" icon={Plus} onClick={() => openDialog((close) => <NewWebhookDialog onClose={close} />)}>
      New webhook
    </Button>
  );
  return (
    <Section title="Endpoints" description="To change one, add its successor and then delete it." actions={create}>
      {losses && <LossNotices losses={losses} />}
      <Loaded query={useApi('GET /api/platform/webhooks')}>
        {({ items }) =>
          items.length === 0 ? (
            <Card>
              <EmptyState icon={WebhookIcon} title="No webhooks yet">
                Rebuild a site when a file changes, or post to Slack, Discord or Teams.
              </EmptyState>
            </Card>
          ) : (
            items.map((webhook) => <Endpoint key={webhook.id} webhook={webhook} />)
          )
        }
      </Loaded>
    </Section>
  );
}
