import { useApi } from '../../app/index.js';
import { replaceRecoveryCodes, setUpTwoFactor, turnOffTwoFactor } from '../../auth/two-factor-dialogs.js';
import { Button, formatDate, Loaded, plural, Section } from '../../ui/index.js';
import { ActionRow } from '../parts.js';

export function TwoFactor() {
  return (
    <Section title="Two-factor sign-in" description="A code from an authenticator app, as well as your password.">
      <Loaded query={useApi('GET /api/auth/two-factor')}>
        {({ enabledAt, recoveryCodesLeft }) =>
          enabledAt ? (
            <>
              <ActionRow
                title={`On since ${formatDate(enabledAt)}`}
                action={<Button onClick={turnOffTwoFactor}>Turn off…</Button>}
              >
                To move to another app or phone, turn it off and set it up again.
              </ActionRow>
              <ActionRow
                title={`${plural(recoveryCodesLeft, 'recovery code')} left`}
                action={<Button onClick={replaceRecoveryCodes}>Make new codes…</Button>}
              >
                Without the app and without a recovery code, only the server’s operator can let you in.
              </ActionRow>
            </>
          ) : (
            <ActionRow title="Off" action={<Button onClick={setUpTwoFactor}>Set up…</Button>}>
              Whoever learns your password can sign in as you.
            </ActionRow>
          )
        }
      </Loaded>
    </Section>
  );
}
