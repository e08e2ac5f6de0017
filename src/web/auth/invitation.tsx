import { useState } from 'react';
import { Link, useNavigate, useParams } from 'react-router';
import type { InvitationPreview } from '../../contract/members.js';
import { ApiError } from '../../sdk/index.js';
import { client, signOut, useApi } from '../app/index.js';
import { token as session } from '../app/session.js';
import { queryClient } from '../lib/queries.js';
import {
  Button,
  buttonClass,
  CardPage,
  Form,
  Loaded,
  Loading,
  messageOf,
  Notice,
  Segmented,
  useTitle,
} from '../ui/index.js';
import { PasswordForm, RegisterForm } from './account-forms.js';
import { submitWith } from './parts.js';
import { UnconfirmedNotice } from './unconfirmed-notice.js';

const roleNames = { admin: 'an admin', member: 'a member', viewer: 'a viewer' };
const ways = [
  { value: 'register', label: 'I am new here' },
  { value: 'password', label: 'I have an account' },
] as const;

type StepProps = { token: string; invitation: InvitationPreview };

function Identify({ token, invitation: { email } }: StepProps) {
  const [way, setWay] = useState<'register' | 'password'>('register');
  return (
    <>
      <Segmented label="Account" value={way} options={ways} onChange={setWay} />
      {way === 'register' ? <RegisterForm email={email} invitationToken={token} /> : <PasswordForm email={email} />}
    </>
  );
}

function Accept({ token, invitation }: StepProps) {
  const navigate = useNavigate();
  const [refused, setRefused] = useState(false);
  async function accept() {
    const { workspaceId } = await client
      .request('POST /api/workspaces/invitations/{token}/accept', {
        params: { token },
      })
      .catch((error) => {
        setRefused(true);
        throw error;
      });
    queryClient.removeQueries({ queryKey: ['GET /api/workspaces'] });
    await navigate(`/buckets?workspace=${workspaceId}`, { replace: true });
  }
  return (
    <Loaded query={useApi('GET /api/auth/me')}>
      {({ email, emailConfirmed, ssoWorkspaceId }) =>
        email.toLowerCase() === invitation.email.toLowerCase() && !ssoWorkspaceId ? (
          <Form onSubmit={accept} footer={submitWith('Accept invitation')}>
            {refused && !emailConfirmed && <UnconfirmedNotice email={email} />}
          </Form>
        ) : (
          <>
            <Notice tone="warning">
              To accept, sign in with the password of {invitation.email}. You are signed in as {email}
              {ssoWorkspaceId && ' through single sign-on'}.
            </Notice>
            <Button size="lg" onClick={signOut}>
              Sign out
            </Button>
          </>
        )
      }
    </Loaded>
  );
}

export default function Invitation() {
  const { token = '' } = useParams();
  const signedIn = session.use();
  const { data: invitation, error } = useApi(
    'GET /api/workspaces/invitations/{token}',
    { params: { token } },
    { staleTime: 'static' },
  );
  useTitle('Invitation');

  if (error) {
    const gone = error instanceof ApiError && [404, 410].includes(error.status);
    const description = gone ? 'It was used or withdrawn, or it has expired. Ask for a new one.' : messageOf(error);
    return (
      <CardPage title="This invitation cannot be opened" description={description}>
        <Link to="/" className={buttonClass({ size: 'lg' })}>
          Go to Holdfast
        </Link>
      </CardPage>
    );
  }
  if (!invitation) return <Loading />;
  const Step = signedIn ? Accept : Identify;
  return (
    <CardPage
      title={`Join ${invitation.workspaceName}`}
      description={`${invitation.invitedBy ?? 'Someone'} invited you as ${roleNames[invitation.role]}.`}
    >
      <Step token={token} invitation={invitation} />
    </CardPage>
  );
}
