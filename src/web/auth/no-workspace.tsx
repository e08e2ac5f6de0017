import { useState } from 'react';
import type { Me } from '../../contract/accounts.js';
import { signOut } from '../app/index.js';
import { Button, CardPage } from '../ui/index.js';
import NewWorkspaceDialog from './new-workspace-dialog.js';

export default function NoWorkspace({ me }: { me: Me }) {
  const [creating, setCreating] = useState(false);
  const footer = (
    <button type="button" className="link" onClick={signOut}>
      Sign out
    </button>
  );
  return (
    <CardPage
      title="You are in no workspace"
      description={`To join one, open an invitation for ${me.email}.`}
      footer={footer}
    >
      {!me.ssoWorkspaceId && (
        <Button variant="primary" size="lg" onClick={() => setCreating(true)}>
          Create a workspace
        </Button>
      )}
      {creating && <NewWorkspaceDialog me={me} onClose={() => setCreating(false)} />}
    </CardPage>
  );
}
