import { mutate, useApi, useMe, useWorkspace } from '../../app/index.js';
import { Card, confirm, plural, Switch } from '../../ui/index.js';

export function RequireTwoFactor() {
  const { twoFactorEnabled, ssoWorkspaceId } = useMe();
  const required = useWorkspace().settings.requireTwoFactor ?? false;
  const members = useApi('GET /api/workspaces/current/members').data?.items ?? [];
  const lacking = members.filter((member) => member.twoFactorEnabled === false).length;
  const wouldLockOut = !required && !twoFactorEnabled && !ssoWorkspaceId;
  const ask = (requireTwoFactor: boolean) =>
    confirm({
      title: requireTwoFactor ? 'Require two-factor sign-in?' : 'Stop requiring two-factor sign-in?',
      description: requireTwoFactor
        ? `Whoever signs in with a password must set it up before this workspace opens again. That is ${plural(lacking, 'member')} now.`
        : 'A password alone will open this workspace.',
      confirmLabel: requireTwoFactor ? 'Require it' : 'Stop requiring it',
      onConfirm: () => mutate('PATCH /api/workspaces/current', { body: { settings: { requireTwoFactor } } }),
    });
  return (
    <Card>
      <Switch
        label="Require two-factor sign-in"
        hint={
          wouldLockOut
            ? 'Turn on your own first, under Account.'
            : 'For password sign-ins. Single sign-on, API keys and S3 keys are not affected.'
        }
        checked={required}
        disabled={wouldLockOut}
        onChange={ask}
      />
    </Card>
  );
}
