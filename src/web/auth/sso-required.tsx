import { client, useWorkspace } from '../app/index.js';
import { CardPage, Form } from '../ui/index.js';
import { LeaveLinks } from './leave-links.js';
import { submitWith } from './parts.js';

export default function SsoRequired() {
  const workspace = useWorkspace();
  return (
    <CardPage
      title={`${workspace.name} requires single sign-on`}
      description="Sign in through its identity provider to go on."
      footer={<LeaveLinks />}
    >
      <Form
        onSubmit={async () => location.assign((await client.request('POST /api/platform/sso/link')).url)}
        footer={submitWith('Continue with single sign-on')}
      />
    </CardPage>
  );
}
