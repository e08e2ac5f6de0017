import { useDeferredValue, useState } from 'react';
import { useServerInfo } from '../../app/index.js';
import { Badge, Card, Facts, Input, Loaded, Tabs } from '../../ui/index.js';
import { Accounts } from './accounts.js';
import { Backups } from './backups.js';
import { ReleaseDomain } from './release-domain.js';
import { StoredFiles } from './stored-files.js';
import { Workspaces } from './workspaces.js';

const tabs = [
  { value: 'workspaces', label: 'Workspaces' },
  { value: 'accounts', label: 'Accounts' },
] as const;

const Feature = ({ on, otherwise }: { on: boolean; otherwise: string }) =>
  on ? (
    <Badge tone="success">On</Badge>
  ) : (
    <>
      <Badge tone="warning">Off</Badge> <span className="text-muted">{otherwise}</span>
    </>
  );

export default function AdminPage() {
  const [tab, setTab] = useState<(typeof tabs)[number]['value']>('workspaces');
  const [typed, setTyped] = useState('');
  const search = useDeferredValue(typed.trim()) || undefined;
  return (
    <>
      <Loaded query={useServerInfo()}>
        {({ version, signup, mail, scanning, encryption }) => (
          <Card>
            <Facts
              facts={{
                Version: version,
                'Sign-up': signup === 'open' ? 'Open to anyone' : 'By invitation',
                Mail: (
                  <Feature on={mail} otherwise="No invitations, resets or warnings are sent. Set HOLDFAST_SMTP_URL." />
                ),
                Scanning: <Feature on={scanning} otherwise="Files are not checked for malware. Set HOLDFAST_CLAMD." />,
                Encryption: (
                  <Feature on={encryption} otherwise="No workspace can use it. Set HOLDFAST_ENCRYPTION_KEY." />
                ),
              }}
            />
          </Card>
        )}
      </Loaded>
      <Backups />
      <StoredFiles />
      <Tabs label="Directory" value={tab} options={tabs} onChange={setTab}>
        <Input
          type="search"
          aria-label="Search by name or address"
          placeholder="Search by name or address"
          maxLength={254}
          className="mb-3 sm:max-w-xs"
          value={typed}
          onChange={({ target }) => setTyped(target.value)}
        />
        {tab === 'workspaces' ? <Workspaces search={search} /> : <Accounts search={search} />}
      </Tabs>
      <ReleaseDomain />
    </>
  );
}
