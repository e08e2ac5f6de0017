import { useState } from 'react';
import { mutate, useMe } from '../../app/index.js';
import { Field, type FormValues, Input, Notice, Section } from '../../ui/index.js';
import { SaveForm } from '../parts.js';
import { Sessions } from './sessions.js';
import { TwoFactor } from './two-factor.js';

function Password() {
  // A new key empties the fields.
  const [changes, setChanges] = useState(0);
  async function change({ text }: FormValues) {
    if (text('new') !== text('again')) throw new Error('The two new passwords differ');
    await mutate('POST /api/auth/password', {
      body: { currentPassword: text('current'), newPassword: text('new') },
    });
    setChanges(changes + 1);
  }
  const fresh = { type: 'password', required: true, minLength: 8, maxLength: 1024, autoComplete: 'new-password' };
  return (
    <Section title="Password" description="Changing it signs you out everywhere else.">
      <SaveForm key={changes} submitLabel="Change password" done="Password changed" onSubmit={change}>
        <div className="grid gap-4 sm:grid-cols-2">
          <Field label="Current password">
            <Input name="current" type="password" required autoComplete="current-password" />
          </Field>
          <Field label="New password" hint="At least 8 characters." className="sm:col-start-1">
            <Input name="new" {...fresh} />
          </Field>
          <Field label="Repeat the new password">
            <Input name="again" {...fresh} />
          </Field>
        </div>
      </SaveForm>
    </Section>
  );
}

export default function AccountPage() {
  const { name, email, ssoWorkspaceId } = useMe();
  return (
    <>
      {ssoWorkspaceId && <Notice>You came in through single sign-on, which cannot change your account.</Notice>}
      <SaveForm
        saved={name}
        readOnly={ssoWorkspaceId !== null}
        onSubmit={({ text }) => mutate('PATCH /api/auth/me', { body: { name: text('name') } })}
      >
        <div className="grid gap-4 sm:grid-cols-2">
          <Field label="Your name">
            <Input name="name" required maxLength={200} autoComplete="name" defaultValue={name} />
          </Field>
          <Field label="Email" hint="You sign in with it. It cannot be changed.">
            <Input disabled value={email} />
          </Field>
        </div>
      </SaveForm>
      {!ssoWorkspaceId && <Password />}
      {!ssoWorkspaceId && <TwoFactor />}
      <Sessions />
    </>
  );
}
