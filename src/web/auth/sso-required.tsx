import { Link } from 'react-router';
import { client, signOut, useWorkspace, useWorkspaces } from '../app/index.js';
import { CardPage, Form } from '../ui/index.js';
import { submitWith } from './parts.js';

export default function SsoRequired() {
  const workspace = useWorkspace();
  const others = useWorkspaces().filter(({ id }) => id !== workspace.id);
  const footer = (
    <div className="flex flex-col items-center gap-2">
      {others.map(({ id, name }) => (
        <Link key={id} to={`/?workspace=${id}`} className="link">
          Open {name}
        </Link>
      ))}
      <button type="button" className="link" onClick={signOut}>
        Sign out
      </button>
    </div>
  );
  return (
    <CardPage
      title={`${workspace.name} requires single sign-on`}
      description="Sign in through its identity provider to go on."
      footer={footer}
    >
      <Form
        onSubmit={async () => location.assign((await client.request('POST /api/platform/sso/link')).url)}
        footer={submitWith('Continue with single sign-on')}
      />
    </CardPage>
  );
}
