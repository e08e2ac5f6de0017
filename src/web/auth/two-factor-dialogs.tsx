import { Download } from 'lucide-react';
import { useState } from 'react';
import type { TwoFactorSetup } from '../../contract/two-factor.js';
import { client, refresh } from '../app/index.js';
import { Button, CodeBlock, Dialog, Form, FormDialog, type FormValues, openDialog } from '../ui/index.js';
import { QrImage } from '../ui/qr-image.js';
import { CodeField, CurrentPasswordField, submitWith } from './parts.js';

function showRecoveryCodes(codes: string[]): void {
  const text = codes.join('\n');
  const href = `data:text/plain,${encodeURIComponent(`${text}\n`)}`;
  const save = () =>
    Object.assign(document.createElement('a'), { href, download: 'Holdfast recovery codes.txt' }).click();
  openDialog((close) => (
    <Dialog
      persistent
      title="Save your recovery codes"
      description="Each one stands in for the app, once. Keep them apart from your phone. They are not shown again."
      onClose={close}
      footer={
        <>
          <Button icon={Download} onClick={save}>
            Download
          </Button>
          <Button variant="primary" onClick={close}>
            Done
          </Button>
        </>
      }
    >
      <CodeBlock label="recovery codes" code={text} />
    </Dialog>
  ));
}

/** The screen is read again after a failure too, since only the answer may have been lost. */
const thenRefresh = <Result,>(request: Promise<Result>): Promise<Result> => request.finally(() => void refresh());

function SetUpDialog({ onClose }: { onClose(): void }) {
  const [setup, setSetup] = useState<TwoFactorSetup>();
  const begin = async ({ text }: FormValues) =>
    setSetup(await client.auth.twoFactor.setUp({ password: text('password') }));
  async function enable({ text }: FormValues) {
    const { recoveryCodes } = await thenRefresh(client.auth.twoFactor.enable({ code: text('code') }));
    onClose();
    showRecoveryCodes(recoveryCodes);
  }
  const description = setup
    ? 'Scan this with an authenticator app, then enter the code that it shows. You will be signed out everywhere else.'
    : 'First, confirm that it is you.';
  return (
    <Dialog title="Set up two-factor sign-in" persistent={setup !== undefined} {...{ description, onClose }}>
      {setup ? (
        <Form key="code" onSubmit={enable} footer={submitWith('Turn on')}>
          <div className="size-48 self-center overflow-hidden rounded-lg border">
            <QrImage text={setup.uri} label="QR code for your authenticator app" />
          </div>
          <a href={setup.uri} className="link self-center">
            Open an app on this device
          </a>
          <div className="flex flex-col gap-1.5">
            <p className="font-medium">Or type this key into the app</p>
            <CodeBlock label="setup key" code={setup.secret} />
          </div>
          <CodeField autoFocus hint="Six digits." />
        </Form>
      ) : (
        <Form key="password" onSubmit={begin} footer={submitWith('Continue')}>
          <CurrentPasswordField />
        </Form>
      )}
    </Dialog>
  );
}

export const setUpTwoFactor = (): void => openDialog((close) => <SetUpDialog onClose={close} />);

function askForProof(
  dialog: { title: string; description: string; submitLabel: string; danger?: boolean },
  send: (proof: { password: string; code: string }) => Promise<unknown>,
): void {
  const submit = ({ text }: FormValues) => thenRefresh(send({ password: text('password'), code: text('code') }));
  openDialog((close) => (
    <FormDialog {...dialog} onSubmit={submit} onClose={close}>
      <CurrentPasswordField />
      <CodeField />
    </FormDialog>
  ));
}

export const replaceRecoveryCodes = (): void =>
  askForProof(
    {
      title: 'Make new recovery codes?',
      description: 'The ones that you have stop working.',
      submitLabel: 'Make new codes',
    },
    async (proof) => showRecoveryCodes((await client.auth.twoFactor.replaceRecoveryCodes(proof)).recoveryCodes),
  );

export const turnOffTwoFactor = (): void =>
  askForProof(
    {
      danger: true,
      title: 'Turn off two-factor sign-in?',
      description:
        'Your password alone will open your account. Workspaces that require a code close until you set it up again.',
      submitLabel: 'Turn off',
    },
    client.auth.twoFactor.disable,
  );
