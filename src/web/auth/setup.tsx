import { Navigate, useLocation, useNavigate } from 'react-router';
import { client, setSession, useServerInfo } from '../app/index.js';
import { CardPage, Field, Form, Input, useTitle } from '../ui/index.js';
import { EmailField, NameField, NewPasswordField, submitWith } from './parts.js';

export default function Setup() {
  const token = useLocation().hash.slice(1);
  const navigate = useNavigate();
  const server = useServerInfo();
  useTitle('Set up');
  if (!token || server.data?.setupPending === false) return <Navigate to="/" replace />;
  return (
    <CardPage
      title="Welcome to Holdfast"
      description="Create the first account. It will be the operator of this server."
    >
      <Form
        onSubmit={async ({ text }) => {
          const workspaceName = text('workspace').trim() || undefined;
          const body = { token, name: text('name'), email: text('email'), password: text('password'), workspaceName };
          setSession((await client.request('POST /api/auth/setup', { body })).accessToken);
          await navigate('/welcome', { replace: true });
        }}
        footer={submitWith('Create account')}
      >
        <NameField />
        <EmailField />
        <NewPasswordField />
        <Field label="Workspace name" hint="Your team or project. You can change it later.">
          <Input name="workspace" maxLength={200} autoComplete="organization" />
        </Field>
      </Form>
    </CardPage>
  );
}
