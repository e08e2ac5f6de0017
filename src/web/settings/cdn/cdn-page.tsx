import { Cloud, Plus, Trash2 } from 'lucide-react';
import type { CdnConnection } from '../../../contract/cdn.js';
import { mutate, useAction, useApi, useCan } from '../../app/index.js';
import {
  Badge,
  Button,
  Card,
  confirm,
  EmptyState,
  Facts,
  IconButton,
  inPlainWords,
  Loaded,
  Notice,
  openDialog,
  plural,
  Section,
  Time,
  toast,
} from '../../ui/index.js';
import { NameCell, TimeOrNever } from '../parts.js';
import { ConnectionDialog } from './connection-dialog.js';
import { providerNames } from './providers.js';

const connect = () => openDialog((close) => <ConnectionDialog onClose={close} />);

const purgeAll = () =>
  confirm({
    title: 'Purge every file of this workspace?',
    description: 'Links keep working. The CDN fetches each file from this server again, which adds to its load.',
    confirmLabel: 'Purge',
    async onConfirm() {
      await mutate('POST /api/platform/cdn/purge', { body: {} });
      toast('The purge is queued');
    },
  });

function Connection({ connection }: { connection: CdnConnection }) {
  const { provider, zone, url, allWorkspaces, pendingTags, failures, lastError, lastFailedAt, nextCallAt } = connection;
  const params = { connection_id: connection.id };
  const target = zone ?? url;
  const mayChange = useCan()(allWorkspaces ? 'operator' : undefined);
  const test = useAction(
    // Waiting out the minute's calls would look like a CDN that hangs.
    () => mutate('POST /api/platform/cdn/{connection_id}/test', { params, retry: { retries: 0 } }),
    'The CDN accepted a test purge',
  );
  const remove = () =>
    confirm({
      danger: true,
      title: 'Disconnect this CDN?',
      description: 'It will go on serving files that are replaced, deleted or made private, until its copies expire.',
      confirmLabel: 'Disconnect',
      onConfirm: () => mutate('DELETE /api/platform/cdn/{connection_id}', { params }),
    });
  return (
    <Card className="flex flex-col gap-3">
      <div className="flex items-start justify-between gap-2">
        <NameCell name={providerNames[provider]} detail={target} />
        {allWorkspaces && <Badge>Every workspace</Badge>}
      </div>
      {failures > 0 && (
        <Notice tone="danger" title={`Purges are failing: ${inPlainWords(lastError ?? '')}`}>
          The CDN may be serving old files. {plural(failures, 'call has', 'calls have')} failed. The purges are kept and
          tried again. Once the cause is fixed, press Test to send them at once.
        </Notice>
      )}
      <Facts
        facts={{
          Waiting: pendingTags === 0 ? 'Nothing' : plural(pendingTags, 'purge'),
          'Next call': nextCallAt && <Time value={nextCallAt} exact />,
          'Last purge': <TimeOrNever value={connection.lastPurgedAt} />,
          'Last failure': failures === 0 && lastFailedAt && (
            <>
              <Time value={lastFailedAt} />: {inPlainWords(lastError ?? '')}
            </>
          ),
          Rate: `Up to ${plural(connection.callsPerMinute, 'call')} a minute`,
        }}
      />
      <div className="flex gap-2">
        <Button busy={test.busy} onClick={() => test.run()}>
          Test
        </Button>
        {mayChange && (
          <>
            <Button onClick={() => openDialog((close) => <ConnectionDialog connection={connection} onClose={close} />)}>
              Change
            </Button>
            <IconButton icon={Trash2} label={`Disconnect ${target}`} className="ml-auto" onClick={remove} />
          </>
        )}
      </div>
    </Card>
  );
}

export default function CdnPage() {
  const query = useApi('GET /api/platform/cdn', {}, { refetchInterval: 3000 });
  const isPurged = query.data && (query.data.items.length > 0 || query.data.purgedByOperator);
  const actions = (
    <>
      {isPurged && <Button onClick={purgeAll}>Purge everything</Button>}
      <Button variant="primary" icon={Plus} onClick={connect}>
        Connect a CDN
      </Button>
    </>
  );
  return (
    <Section title="Connections" actions={actions}>
      <Loaded query={query}>
        {({ items, purgedByOperator }) => (
          <>
            {purgedByOperator && (
              <Notice>The operator’s CDN is purged for you. Connect one only if it serves a domain of your own.</Notice>
            )}
            {items.map((connection) => (
              <Connection key={connection.id} connection={connection} />
            ))}
            {!isPurged && (
              <Card>
                <EmptyState icon={Cloud} title="No CDN is connected">
                  If one stands in front of your links, connect it. Otherwise it keeps old files until they expire.
                </EmptyState>
              </Card>
            )}
          </>
        )}
      </Loaded>
    </Section>
  );
}
