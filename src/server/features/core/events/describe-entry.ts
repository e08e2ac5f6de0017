import { titleOf } from './titles.js';

type Metadata = Record<string, unknown>;
type Describe = (metadata: Metadata, userId: string | null) => string | undefined;

const commit: Describe = ({ version }) => (version === 1 ? 'File uploaded' : 'File replaced');
const onOrOff = (what: string, value: unknown) => `${what} turned ${value ? 'on' : 'off'}`;

/** `self_hosted` is "Self-hosted". */
const planName = (plan: string) => plan.charAt(0).toUpperCase() + plan.slice(1).replace('_', '-');

function subscription({ plan, billingStatus, apiAccess, periodEnd, uploadLimitBytes }: Metadata): string | undefined {
  if (typeof plan === 'string') return `Plan changed to ${planName(plan)}`;
  if (typeof billingStatus === 'string') return `Plan marked ${billingStatus.replace('_', ' ')}`;
  if (apiAccess !== undefined) return onOrOff('API access', apiAccess);
  if (periodEnd !== undefined) return 'End of the plan changed';
  return uploadLimitBytes === undefined ? undefined : 'Upload limit changed';
}

function workspaceUpdate({ name, settings }: Metadata): string {
  const { requireTwoFactor, ...others } = (settings ?? {}) as Metadata;
  if (requireTwoFactor !== undefined)
    return `Two-factor sign-in ${requireTwoFactor ? 'required' : 'no longer required'}`;
  return name !== undefined && Object.keys(others).length === 0 ? 'Workspace renamed' : 'Workspace settings changed';
}

/** Actions that cover several deeds. Their names are part of the API, so the details tell the deeds apart. */
const byDetails: Record<string, Describe> = {
  'asset.object_version_create': commit,
  'asset.commit': commit,
  'bucket.object_replace': commit,
  'bucket.object_delete': ({ trashed }) => (trashed ? 'File moved to the trash' : 'File deleted for good'),
  'bucket.object_visibility': ({ visibility }) =>
    visibility === 'inherit' ? 'File set to follow its bucket' : `File made ${visibility}`,
  'bucket.folder_delete': () => 'Folder moved to the trash',
  'bucket.privacy': ({ is_private }) => `Bucket made ${is_private ? 'private' : 'public'}`,
  'bucket.settings': (changes) =>
    'protected' in changes ? onOrOff('Bucket protection', changes.protected) : undefined,
  'workspace.encryption': ({ enabled }) => onOrOff('Encryption', enabled),
  'workspace.member_remove': ({ userId }, actorId) => (userId === actorId ? 'Member left' : 'Member removed'),
  'workspace.member_role_change': ({ previousRole, role }) =>
    previousRole === role ? `Role kept as ${role}` : `Role changed from ${previousRole} to ${role}`,
  'workspace.sso_enforcement_lift': () => 'Single sign-on no longer required',
  'workspace.sso_join': () => 'Joined through single sign-on',
  'workspace.sso_link': () => 'Single sign-on linked',
  'workspace.subscription_update': subscription,
  'workspace.update': workspaceUpdate,
};

/** What an audit entry says happened, in people's words. `userId` is who did it. */
export const describeEntry = (action: string, metadata: Metadata, userId: string | null): string =>
  byDetails[action]?.(metadata, userId) ?? titleOf(action);
