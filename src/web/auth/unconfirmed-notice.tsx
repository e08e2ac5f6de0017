import { client } from '../app/session.js';
import { useAction } from '../lib/queries.js';
import { Button, Notice } from '../ui/index.js';

export function UnconfirmedNotice({ email, className }: { email: string; className?: string }) {
  const resend = useAction(() => client.request('POST /api/auth/email-confirmation'), 'A new link is on its way');
  const action = (
    <Button size="sm" busy={resend.busy} onClick={() => resend.run()}>
      Send again
    </Button>
  );
  return (
    <Notice tone="warning" title="Confirm your address" {...{ action, className }}>
      Open the link that was mailed to {email}. Until then you get no notifications by mail, and cannot join more
      workspaces or turn on two-factor sign-in.
    </Notice>
  );
}
