import Bowser from 'bowser';
import type { Session } from '../../../contract/sessions.js';
import { mutate, useAction, useApi } from '../../app/index.js';
import { Badge, Button, type Column, confirm, Loaded, Section, Table, Time } from '../../ui/index.js';
import { NameCell } from '../parts.js';

/** Such as "Firefox on Linux". A program is shown as it names itself. */
function deviceName({ userAgent }: Session): string {
  if (!userAgent) return 'Unknown device';
  const { browser, os } = Bowser.parse(userAgent);
  return browser.name && os.name ? `${browser.name} on ${os.name}` : userAgent.slice(0, 60);
}

function SignOut({ session }: { session: Session }) {
  const end = useAction(
    () => mutate('DELETE /api/auth/sessions/{session_id}', { params: { session_id: session.id } }),
    'Signed out there',
  );
  return (
    <Button size="sm" aria-label={`Sign out ${deviceName(session)}`} busy={end.busy} onClick={() => end.run()}>
      Sign out
    </Button>
  );
}

const columns: Column<Session>[] = [
  {
    header: 'Device',
    cell: (session) => (
      <NameCell
        name={deviceName(session)}
        detail={[session.address, session.method === 'sso' && 'single sign-on'].filter(Boolean).join(', ')}
      />
    ),
  },
  { header: 'Signed in', wideOnly: true, cell: ({ createdAt }) => <Time value={createdAt} /> },
  { header: 'Last used', cell: ({ lastUsedAt }) => <Time value={lastUsedAt} /> },
  {
    header: 'Actions',
    actions: true,
    cell: (session) => (session.isCurrent ? <Badge tone="accent">This one</Badge> : <SignOut session={session} />),
  },
];

const endOthers = () =>
  confirm({
    title: 'Sign out everywhere else?',
    description:
      'Other browsers, and programs that use your password, must sign in again. API and S3 keys go on working.',
    confirmLabel: 'Sign out the others',
    onConfirm: () => mutate('DELETE /api/auth/sessions'),
  });

export function Sessions() {
  const query = useApi('GET /api/auth/sessions');
  const hasOthers = query.data?.items.some(({ isCurrent }) => !isCurrent);
  return (
    <Section
      title="Where you are signed in"
      actions={hasOthers && <Button onClick={endOthers}>Sign out everywhere else…</Button>}
    >
      <Loaded query={query}>
        {({ items }) => <Table label="Sessions" rows={items} rowKey={({ id }) => id} columns={columns} />}
      </Loaded>
    </Section>
  );
}
