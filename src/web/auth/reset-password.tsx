import { Link, Navigate, useLocation, useNavigate } from 'react-router';
import { client } from '../app/index.js';
import { CardPage, Form, useTitle } from '../ui/index.js';
import { NewPasswordField, submitWith } from './parts.js';
import { useSignIn } from './use-sign-in.js';

export default function ResetPassword() {
  const token = useLocation().hash.slice(1);
  const navigate = useNavigate();
  const { signIn, codeField } = useSignIn();
  useTitle('Choose a new password');
  if (!token) return <Navigate to="/" replace />;
  return (
    <CardPage
      title="Choose a new password"
      description="You will be signed out everywhere else."
      footer={
        <Link to="/" className="link">
          Back to sign-in
        </Link>
      }
    >
      <Form
        onSubmit={async ({ text }) => {
          const body = { token, password: text('password'), code: text('code') };
          if (await signIn(client.request('POST /api/auth/password-reset/confirm', { body })))
            await navigate('/', { replace: true });
        }}
        footer={submitWith('Save and sign in')}
      >
        <NewPasswordField label="New password" autoFocus />
        {codeField}
      </Form>
    </CardPage>
  );
}
