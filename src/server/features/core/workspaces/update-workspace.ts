import type { Updateable } from 'kysely';
import { type Workspace, workspaceSettings } from '../../../../contract/workspaces.js';
import type { MemberCaller } from '../../../http/caller.js';
import { fail } from '../../../http/errors.js';
import type { Tables, Tx } from '../../../platform/db/index.js';
import type { Services } from '../../feature.js';
import { recordAudit } from '../events/index.js';
import { toWorkspace } from './describe.js';
import { hasTwoFactor } from './people.js';
import { lockWorkspace, settingsOf } from './queries.js';
import type { WorkspaceRow } from './tables.js';

/** The columns that other features decide: the plan, encryption and single sign-on. */
export type WorkspaceChange = Omit<
  Updateable<Tables['workspaces']>,
  'id' | 'name' | 'settings' | 'used_bytes' | 'reserved_bytes' | 'created_at' | 'deleted_at'
>;

export async function changeWorkspace(tx: Tx, id: string, change: WorkspaceChange): Promise<void> {
  await tx.updateTable('workspaces').set(change).where('id', '=', id).execute();
}

/** Settings that are left out keep their values. */
export async function saveWorkspace(
  tx: Tx,
  id: string,
  change: { name?: string | undefined; settings?: Record<string, unknown> | undefined },
): Promise<WorkspaceRow> {
  const { workspace: before } = await lockWorkspace(tx, id);
  const settings = JSON.stringify({ ...JSON.parse(before.settings), ...change.settings });
  const after = { name: change.name ?? before.name, settings };
  await tx.updateTable('workspaces').set(after).where('id', '=', id).execute();
  return { ...before, ...after };
}

export function updateWorkspace(
  services: Services,
  caller: MemberCaller,
  change: Parameters<typeof saveWorkspace>[2],
): Promise<Workspace> {
  const known = Object.keys(workspaceSettings.shape);
  const invalid = Object.keys(change.settings ?? {}).filter((name) => !known.includes(name));
  if (invalid.length > 0)
    fail(422, { code: 'invalid_settings', message: `The settings are: ${known.join(', ')}`, invalid });
  return services.db.write(async (tx) => {
    const locksSelfOut =
      change.settings?.requireTwoFactor && caller.ssoWorkspaceId === null && !(await hasTwoFactor(tx, caller.userId));
    if (locksSelfOut)
      fail(409, { code: 'two_factor_required', message: 'Turn on two-factor sign-in for your own account first' });
    const { workspace: before } = await lockWorkspace(tx, caller.workspaceId);
    const workspace = await saveWorkspace(tx, caller.workspaceId, change);
    // The entry's title is made from this, and must not report a requirement that was only sent again.
    const { requireTwoFactor, ...others } = change.settings ?? {};
    const isSame = requireTwoFactor === Boolean(settingsOf(before).requireTwoFactor);
    const metadata = isSame ? { ...change, settings: others } : change;
    await recordAudit(services, tx, caller, { action: 'workspace.update', metadata });
    return toWorkspace(workspace, caller.role);
  });
}
