import type { ReactNode } from 'react';
import { client, setSession } from '../app/index.js';
import { Field, Form, Input } from '../ui/index.js';
import { EmailField, NameField, NewPasswordField, submitWith } from './parts.js';

export function PasswordForm({ email, after }: { email?: string; after?: ReactNode }) {
  return (
    <Form
      onSubmit={async ({ text }) => {
        const body = { email: text('email'), password: text('password') };
        setSession((await client.request('POST /api/auth/login', { body })).accessToken);
      }}
      footer={submitWith('Sign in')}
    >
      <EmailField fixed={email} autoFocus />
      <Field label="Password">
        <Input name="password" type="password" required autoComplete="current-password" />
      </Field>
      {after}
    </Form>
  );
}

export function RegisterForm({ email, invitationToken }: { email?: string; invitationToken?: string }) {
  return (
    <Form
      onSubmit={async ({ text }) => {
        const body = { name: text('name'), email: text('email'), password: text('password'), invitationToken };
        setSession((await client.request('POST /api/auth/register', { body })).accessToken);
      }}
      footer={submitWith('Create account')}
    >
      <NameField />
      <EmailField fixed={email} />
      <NewPasswordField />
    </Form>
  );
}
