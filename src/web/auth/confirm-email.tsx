import { Link, useLocation, useNavigate } from 'react-router';
import { mutate, signOut, useApi } from '../app/index.js';
import { token as session } from '../app/session.js';
import { Button, CardPage, Form, Loaded, Notice, toast, useTitle } from '../ui/index.js';
import { PasswordForm } from './account-forms.js';
import { submitWith } from './parts.js';
import { useNewLink } from './unconfirmed-notice.js';

function Confirm() {
  const token = useLocation().hash.slice(1);
  const navigate = useNavigate();
  const resend = useNewLink();
  async function confirm() {
    if (!token) throw new Error('The link is incomplete. Copy all of it from the mail');
    await mutate('POST /api/auth/email-confirmation/confirm', { body: { token } });
    toast('Your address is confirmed');
    await navigate('/', { replace: true });
  }
  return (
    <Loaded query={useApi('GET /api/auth/me')}>
      {({ email, emailConfirmed }) => (
        <>
          {emailConfirmed ? (
            <Notice tone="success" title="Your address is already confirmed">
              You are signed in as {email}.
            </Notice>
          ) : (
            <>
              <Form onSubmit={confirm} footer={submitWith('Confirm address')}>
                <p className="wrap-anywhere">You are signed in as {email}.</p>
              </Form>
              <Button size="lg" busy={resend.busy} onClick={() => resend.run()}>
                Send a new link
              </Button>
            </>
          )}
          <Button size="lg" onClick={signOut}>
            Use another account
          </Button>
        </>
      )}
    </Loaded>
  );
}

export default function ConfirmEmail() {
  const signedIn = session.use();
  useTitle('Confirm your address');
  const footer = (
    <Link to="/" className="link">
      Go to Holdfast
    </Link>
  );
  return (
    <CardPage title="Confirm your address" description={signedIn ? undefined : 'Sign in first.'} footer={footer}>
      {signedIn ? <Confirm /> : <PasswordForm />}
    </CardPage>
  );
}
