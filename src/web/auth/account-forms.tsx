import type { ReactNode } from 'react';
import { client, setSession } from '../app/index.js';
import { Field, Form, Input } from '../ui/index.js';
import { EmailField, NameField, NewPasswordField, submitWith } from './parts.js';
import { useSignIn } from './use-sign-in.js';

export function PasswordForm({ email, after }: { email?: string; after?: ReactNode }) {
  const { signIn, codeField } = useSignIn();
  return (
    <Form
      onSubmit={async ({ text }) => {
        const body = { email: text('email'), password: text('password'), code: text('code') };
        await signIn(client.request('POST /api/auth/login', { body }));
      }}
      footer={submitWith('Sign in')}
    >
      <EmailField fixed={email} autoFocus />
      <Field label="Password">
        <Input name="password" type="password" required autoComplete="current-password" />
      </Field>
      {codeField}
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
