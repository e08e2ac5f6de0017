import type { ConfiguredSso } from '../../../contract/sso.js';
import { client, pageContext, useAction, useApi, useMe } from '../../app/index.js';
import { afterSso } from '../../auth/after-sso.js';
import {
  Button,
  Card,
  CopyField,
  confirm,
  Field,
  formatDateTime,
  Loaded,
  Notice,
  Section,
  Switch,
} from '../../ui/index.js';
import { ssoCallbackPath } from '../contract-values.js';
import { ActionRow } from '../parts.js';
import { changeSso, ProviderForm } from './sso-provider.js';

function Test({ active }: { active?: ConfiguredSso }) {
  const { ssoWorkspaceId } = useMe();
  const test = useAction(async ({ startPath }: ConfiguredSso) => {
    const url = ssoWorkspaceId ? startPath : (await client.request('POST /api/platform/sso/link')).url;
    afterSso.set('/settings/sso');
    location.assign(url);
  });
  return (
    <ActionRow
      title={active?.testedAt ? `Passed on ${formatDateTime(active.testedAt)}` : 'Not tested yet'}
      action={
        <Button disabled={!active} busy={test.busy} onClick={() => active && test.run(active)}>
          Test sign-in
        </Button>
      }
    >
      Sign in at the provider once. That also links it to your account.
    </ActionRow>
  );
}

function Enforcement({ active }: { active?: ConfiguredSso }) {
  const ask = (enforce: boolean) =>
    confirm({
      danger: enforce,
      title: enforce ? 'Require single sign-on?' : 'Allow passwords again?',
      description: enforce
        ? 'Passwords stop opening this workspace at once, yours too. Members without an account at the provider are locked out.'
        : 'Members who have a password can use it for this workspace.',
      confirmLabel: enforce ? 'Require it' : 'Allow passwords',
      onConfirm: () => changeSso({ ...(enforce && { enabled: true }), enforce }),
    });
  return (
    <Card>
      <Switch
        label="Require single sign-on"
        hint={
          active?.testedAt
            ? 'API keys and S3 keys go on working.'
            : 'Pass the test first, so that nobody is locked out.'
        }
        checked={active?.enforce ?? false}
        disabled={!active?.testedAt || !active.available}
        onChange={ask}
      />
    </Card>
  );
}

function InUse({ active }: { active: ConfiguredSso }) {
  const turnOff = () =>
    confirm({
      danger: true,
      title: 'Turn single sign-on off?',
      description: 'Members who joined through it have no password, and can no longer sign in. The details are kept.',
      confirmLabel: 'Turn off',
      onConfirm: () => changeSso({ enabled: false, enforce: false }),
    });
  return (
    <Section title="Single sign-on is on" actions={<Button onClick={turnOff}>Turn off…</Button>}>
      <Field label="Sign-in link" hint="Give it to your people, or add it to the provider’s app launcher.">
        <CopyField label="sign-in link" value={pageContext.baseUrl + active.startPath.split('?')[0]} />
      </Field>
    </Section>
  );
}

export default function SsoPage() {
  return (
    <Loaded query={useApi('GET /api/platform/sso', {}, { gcTime: 0 })}>
      {(sso) => {
        const saved = sso.configured ? sso : undefined;
        const active = saved?.enabled ? saved : undefined;
        return (
          <>
            {!sso.available && (
              <Notice title="This workspace’s plan has no single sign-on">
                The operator of this server can move it to Business, Enterprise or Self-hosted.
              </Notice>
            )}
            {active && <InUse active={active} />}
            <Section title="1. Register Holdfast with your provider">
              <Field label="Redirect URI" hint="For a web application with the scopes openid, email and profile.">
                <CopyField label="redirect URI" value={pageContext.baseUrl + ssoCallbackPath} />
              </Field>
            </Section>
            <Section
              title="2. Enter its details"
              description={
                saved?.enforce
                  ? 'To change them, stop requiring single sign-on first.'
                  : saved && 'A change needs a new test.'
              }
            >
              <ProviderForm saved={saved} readOnly={!sso.available || Boolean(saved?.enforce)} />
            </Section>
            <Section title="3. Test it">
              <Test active={active} />
            </Section>
            <Section title="4. Require it, if you wish">
              <Enforcement active={active} />
            </Section>
          </>
        );
      }}
    </Loaded>
  );
}
