import { Link, Navigate, useLocation, useNavigate } from 'react-router';
import { client, setSession } from '../app/index.js';
import { CardPage, Form, useTitle } from '../ui/index.js';
import { NewPasswordField, submitWith } from './parts.js';

export default function ResetPassword() {
  const token = useLocation().hash.slice(1);
  const navigate = useNavigate();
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
          const body = { token, password: text('password') };
          setSession((await client.request('POST /api/auth/password-reset/confirm', { body })).accessToken);
          await navigate('/', { replace: true });
        }}
        footer={submitWith('Save and sign in')}
      >
        <NewPasswordField label="New password" autoFocus />
      </Form>
    </CardPage>
  );
}
