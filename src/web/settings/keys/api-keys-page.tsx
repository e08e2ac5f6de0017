import { KeyRound, Plus } from 'lucide-react';
import type { ApiKey } from '../../../contract/api-keys.js';
import { parseTimestamp } from '../../../contract/time.js';
import { mutate, useApi } from '../../app/index.js';
import { Badge, Button, type Column, EmptyState, Loaded, Notice, openDialog, Section, Table } from '../../ui/index.js';
import { NameCell, TimeOrNever } from '../parts.js';
import { NewApiKeyDialog } from './new-api-key.js';
import { RevokeKey } from './revoke.js';
import { apiSnippets, Snippets } from './snippets.js';

const pauses = {
  subscription_inactive: 'The workspace’s plan is not active.',
  paid_plan_required: 'The workspace’s plan does not include the API.',
  api_access_disabled: 'API access is turned off for this workspace.',
};

function Standing({ apiKey }: { apiKey: ApiKey }) {
  if (apiKey.revokedAt) return <Badge>Revoked</Badge>;
  if (apiKey.expiresAt && parseTimestamp(apiKey.expiresAt) <= Date.now()) return <Badge tone="warning">Expired</Badge>;
  const revoke = () => mutate('DELETE /api/workspaces/current/api-keys/{key_id}', { params: { key_id: apiKey.id } });
  return <RevokeKey name={apiKey.name} lastUsedAt={apiKey.lastUsedAt} onRevoke={revoke} />;
}

const columns: Column<ApiKey>[] = [
  { header: 'Key', cell: ({ name, scopes }) => <NameCell name={name} detail={scopes.join(', ')} /> },
  { header: 'Last used', wideOnly: true, cell: ({ lastUsedAt }) => <TimeOrNever value={lastUsedAt} /> },
  { header: 'Expires', cell: ({ expiresAt, revokedAt }) => !revokedAt && <TimeOrNever value={expiresAt} /> },
  { header: 'Actions', actions: true, cell: (apiKey) => <Standing apiKey={apiKey} /> },
];

export default function ApiKeysPage() {
  const reason = useApi('GET /api/workspaces/current/api-entitlement').data?.reason;
  const create = (
    <Button variant="primary" icon={Plus} onClick={() => openDialog((close) => <NewApiKeyDialog onClose={close} />)}>
      New API key
    </Button>
  );
  const reference = (
    <a href="/docs" className="link">
      API reference
    </a>
  );
  return (
    <>
      {reason && (
        <Notice tone="warning" title="API keys are paused">
          {pauses[reason]} The operator of this server can change that.
        </Notice>
      )}
      <Section title="Keys" actions={create}>
        <Loaded query={useApi('GET /api/workspaces/current/api-keys')}>
          {({ items }) => (
            <Table
              label="API keys"
              rows={items.toSorted((a, b) => Number(a.revokedAt !== null) - Number(b.revokedAt !== null))}
              rowKey={({ id }) => id}
              columns={columns}
              empty={
                <EmptyState icon={KeyRound} title="No API keys yet">
                  Make one for each program, so that you can revoke one without stopping the others.
                </EmptyState>
              }
            />
          )}
        </Loaded>
      </Section>
      <Section title="Use a key" actions={reference}>
        <Snippets of={apiSnippets()} />
      </Section>
    </>
  );
}
