import { Send } from 'lucide-react';
import type { Webhook, WebhookDelivery } from '../../../contract/webhooks.js';
import { client, mutate, refresh, useAction, useApi } from '../../app/index.js';
import {
  Badge,
  Button,
  type Column,
  Dialog,
  EmptyState,
  inPlainWords,
  Loaded,
  plural,
  Table,
  Time,
  type Tone,
} from '../../ui/index.js';
import { NameCell } from '../parts.js';

const states: Record<WebhookDelivery['status'], { label: string; tone: Tone; over?: true }> = {
  queued: { label: 'Queued', tone: 'neutral' },
  processing: { label: 'Sending', tone: 'accent' },
  retrying: { label: 'Retrying', tone: 'warning' },
  delivered: { label: 'Delivered', tone: 'success', over: true },
  failed: { label: 'Failed', tone: 'danger', over: true },
  cancelled: { label: 'Cancelled', tone: 'neutral', over: true },
};

const outcomeOf = ({ attempts, error, responseStatus }: WebhookDelivery) =>
  [error ? inPlainWords(error) : responseStatus && `HTTP ${responseStatus}`, plural(attempts, 'attempt')]
    .filter(Boolean)
    .join(' · ');

export function SendTest({ webhook }: { webhook: Webhook }) {
  // A test that fails is a delivery too, so the list is read again either way.
  const test = useAction(
    () =>
      client
        .request('POST /api/platform/webhooks/{webhook_id}/test', { params: { webhook_id: webhook.id } })
        .finally(refresh),
    'The test was delivered',
  );
  return (
    <Button icon={Send} busy={test.busy} onClick={() => test.run()}>
      Send a test
    </Button>
  );
}

export function DeliveriesDialog({
  webhook,
  status,
  onClose,
}: {
  webhook: Webhook;
  status?: 'failed';
  onClose(): void;
}) {
  const params = { webhook_id: webhook.id };
  const deliveries = useApi(
    'GET /api/platform/webhooks/{webhook_id}/deliveries',
    { params, query: { status } },
    { refetchInterval: ({ state }) => (state.data?.items.some(({ status }) => !states[status].over) ? 2000 : 10_000) },
  );
  const again = useAction((id: string) =>
    mutate('POST /api/platform/webhooks/{webhook_id}/deliveries/{delivery_id}/retry', {
      params: { ...params, delivery_id: id },
    }),
  );
  const columns: Column<WebhookDelivery>[] = [
    { header: 'Event', cell: (delivery) => <NameCell name={delivery.event} detail={outcomeOf(delivery)} /> },
    { header: 'Status', cell: ({ status }) => <Badge tone={states[status].tone}>{states[status].label}</Badge> },
    { header: 'When', wideOnly: true, cell: ({ createdAt }) => <Time value={createdAt} /> },
    {
      header: 'Actions',
      actions: true,
      cell: ({ id, status }) => (
        <Button size="sm" disabled={!states[status].over || again.busy} onClick={() => again.run(id)}>
          Resend
        </Button>
      ),
    },
  ];
  return (
    <Dialog
      size="lg"
      title={status ? 'Failed deliveries' : 'Recent deliveries'}
      description={webhook.url}
      footer={<SendTest webhook={webhook} />}
      onClose={onClose}
    >
      <Loaded query={deliveries}>
        {({ items }) => (
          <Table
            label="Deliveries"
            rows={items}
            rowKey={({ id }) => id}
            columns={columns}
            empty={
              <EmptyState icon={Send} title={status ? 'No failed delivery is left' : 'Nothing has been sent yet'}>
                The last 50 deliveries show here. Send a test to try the receiver.
              </EmptyState>
            }
          />
        )}
      </Loaded>
    </Dialog>
  );
}
