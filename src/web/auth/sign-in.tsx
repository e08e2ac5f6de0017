import { KeyRound } from 'lucide-react';
import { useState } from 'react';
import { client, useServerInfo } from '../app/index.js';
import { workspaceId } from '../app/session.js';
import { Button, CardPage, CodeBlock, Field, Form, Input, Loaded, Notice, useTitle } from '../ui/index.js';
import { PasswordForm, RegisterForm } from './account-forms.js';
import { EmailField, submitWith } from './parts.js';

function SsoForm() {
  function start(text: string) {
    const [id] = /[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/i.exec(text) ?? [];
    if (!id) throw new Error('That is neither a sign-in link nor a workspace ID');
    location.assign(`/api/platform/sso/start/${id}`);
  }
  return (
    <Form onSubmit={(values) => start(values.text('workspace'))} footer={submitWith('Continue')}>
      <Field
        label="Sign-in link or workspace ID"
        hint="An admin of your workspace finds it in the single sign-on settings."
      >
        <Input name="workspace" required autoFocus defaultValue={workspaceId.get()} />
      </Field>
    </Form>
  );
}

function ForgotForm({ mail }: { mail: boolean }) {
  const [sent, setSent] = useState(false);
  if (!mail) {
    return (
      <>
        <Notice title="This server sends no mail">Ask its operator to reset your password with this command.</Notice>
        <CodeBlock label="the command" code="holdfast admin reset-password you@example.com" />
      </>
    );
  }
  if (sent) return <Notice tone="success">If that address has an account, a link is on its way to it.</Notice>;
  return (
    <Form
      onSubmit={async (values) => {
        await client.request('POST /api/auth/password-reset', { body: { email: values.text('email') } });
        setSent(true);
      }}
      footer={submitWith('Send a reset link')}
    >
      <EmailField autoFocus />
    </Form>
  );
}

const titles = {
  password: 'Sign in',
  sso: 'Single sign-on',
  forgot: 'Reset your password',
  register: 'Create an account',
};
type Step = keyof typeof titles;

export default function SignIn() {
  const [step, setStep] = useState<Step>('password');
  const server = useServerInfo();
  useTitle(titles[step]);
  const goTo = (next: Step, label: string) => (
    <button type="button" className="link self-start" onClick={() => setStep(next)}>
      {label}
    </button>
  );

  if (server.data?.setupPending) {
    return (
      <CardPage title="Almost there" description="This server has no account yet.">
        <p>Open the set-up link that it printed when it started, or create the first account from its command line.</p>
        <CodeBlock label="the command" code={'holdfast init --email you@example.com --password "a long password"'} />
      </CardPage>
    );
  }
  const footer =
    step === 'password'
      ? server.data?.signup === 'open' && goTo('register', titles.register)
      : goTo('password', 'Back to sign-in');
  return (
    <CardPage title={titles[step]} footer={footer}>
      {step === 'password' && (
        <>
          <PasswordForm after={goTo('forgot', 'Forgot your password?')} />
          <Button size="lg" icon={KeyRound} className="-mt-2" onClick={() => setStep('sso')}>
            Use single sign-on
          </Button>
        </>
      )}
      {step === 'sso' && <SsoForm />}
      {step === 'forgot' && <Loaded query={server}>{({ mail }) => <ForgotForm mail={mail} />}</Loaded>}
      {step === 'register' && <RegisterForm />}
    </CardPage>
  );
}
