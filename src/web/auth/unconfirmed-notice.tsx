import { client } from '../app/session.js';
import { refresh, useAction } from '../lib/queries.js';
import { Button, Notice } from '../ui/index.js';

/** A refusal may mean that the address was confirmed in another tab, so the screen is read again either way. */
const mailLink = () => client.request('POST /api/auth/email-confirmation').finally(() => void refresh());

export const useNewLink = () => useAction(mailLink, 'A new link is on its way');

export function UnconfirmedNotice({ email, className }: { email: string; className?: string }) {
  const resend = useNewLink();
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
