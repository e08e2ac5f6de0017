import { useLayoutEffect, useMemo } from 'react';
import { useSearchParams } from 'react-router';
import { ssoRequired, switchWorkspace, token, useApi, workspaceId } from '../app/session.js';
import { WorkspaceContext } from '../app/workspace.js';
import { Dialogs, ErrorState, Loading, onDemand } from '../ui/index.js';
import { Shell } from './shell.js';
import { useMembershipChanges } from './use-membership-changes.js';

const SignIn = onDemand(() => import('../auth/sign-in.js'));
const NoWorkspace = onDemand(() => import('../auth/no-workspace.js'));
const SsoRequired = onDemand(() => import('../auth/sso-required.js'));
const TwoFactorRequired = onDemand(() => import('../auth/two-factor-required.js'));

/** Signing in happens in place, so the address that was asked for is kept. */
export function SignedIn() {
  const current = token.use();
  return current ? <InWorkspace key={current} /> : <SignIn />;
}

function InWorkspace() {
  const meQuery = useApi('GET /api/auth/me');
  const listQuery = useApi('GET /api/workspaces');
  const me = meQuery.data;
  const workspaces = listQuery.data?.items;
  const [search, setSearch] = useSearchParams();
  const asked = search.get('workspace');
  const chosenId = workspaceId.use();
  const refused = ssoRequired.use();
  const find = (id: string | null) => workspaces?.find((candidate) => candidate.id === id);
  const workspace = find(asked) ?? find(chosenId) ?? workspaces?.[0];

  useMembershipChanges(workspace, workspaces);
  useLayoutEffect(() => {
    if (!workspace) return;
    switchWorkspace(workspace.id);
    document.documentElement.dataset.accent = workspace.settings.accentTheme;
    if (asked)
      setSearch(
        [...search].filter(([name]) => name !== 'workspace'),
        { replace: true },
      );
  }, [workspace, asked, search, setSearch]);

  const standing = useMemo(
    () => me && workspace && workspaces && { me, workspace, workspaces },
    [me, workspace, workspaces],
  );
  if (!me || !workspaces) {
    const error = meQuery.error ?? listQuery.error;
    return error ? <ErrorState error={error} onRetry={() => location.reload()} /> : <Loading />;
  }
  if (!standing) return <NoWorkspace me={me} />;
  if (standing.workspace.id !== chosenId) return null;
  const lacksTwoFactor = standing.workspace.settings.requireTwoFactor && !me.ssoWorkspaceId && !me.twoFactorEnabled;
  return (
    <WorkspaceContext value={standing}>
      {lacksTwoFactor ? <TwoFactorRequired /> : refused ? <SsoRequired /> : <Shell key={chosenId} />}
      <Dialogs />
    </WorkspaceContext>
  );
}
