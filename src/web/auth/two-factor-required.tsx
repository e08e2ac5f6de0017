import { useMe, useWorkspace } from '../app/index.js';
import { Button, CardPage } from '../ui/index.js';
import { LeaveLinks } from './leave-links.js';
import { setUpTwoFactor } from './two-factor-dialogs.js';
import { UnconfirmedNotice } from './unconfirmed-notice.js';

export default function TwoFactorRequired() {
  const { email, emailConfirmed } = useMe();
  return (
    <CardPage
      title={`${useWorkspace().name} requires two-factor sign-in`}
      description="You need an authenticator app, such as the one in your password manager."
      footer={<LeaveLinks />}
    >
      {!emailConfirmed && <UnconfirmedNotice email={email} />}
      <Button variant="primary" size="lg" disabled={!emailConfirmed} onClick={setUpTwoFactor}>
        Set it up
      </Button>
    </CardPage>
  );
}
