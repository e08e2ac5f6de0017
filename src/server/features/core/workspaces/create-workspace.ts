import type { Workspace } from '../../../../contract/workspaces.js';
import type { PersonCaller } from '../../../http/caller.js';
import { fail } from '../../../http/errors.js';
import { lockRows, type Tx } from '../../../platform/db/index.js';
import { newId } from '../../../platform/ids.js';
import type { Services } from '../../feature.js';
import { recordAudit } from '../events/index.js';
import { limitError } from '../plans/index.js';
import { toWorkspace } from './describe.js';
import { requirePasswordSession } from './people.js';
import { getWorkspace } from './queries.js';

/** Each workspace brings its own quotas, so their number needs one too. */
const mostOwned = 100;

export async function createWorkspace(
  { clock }: Services,
  tx: Tx,
  { name, plan, ownerId }: { name: string; plan: string; ownerId: string | undefined },
): Promise<string> {
  const id = newId();
  const created_at = clock.now();
  await tx.insertInto('workspaces').values({ id, name, plan, created_at }).execute();
  if (ownerId)
    await tx.insertInto('members').values({ workspace_id: id, user_id: ownerId, role: 'owner', created_at }).execute();
  return id;
}

/** A person's memberships, which stay as they are until the transaction ends. */
export async function lockMembershipsOf(tx: Tx, userId: string) {
  await lockRows(tx, tx.selectFrom('users').select('id').where('id', '=', userId)).execute();
  return tx.selectFrom('members').selectAll().where('user_id', '=', userId).orderBy('created_at').execute();
}

export function createOwnWorkspace(
  services: Services,
  caller: PersonCaller,
  { name, plan }: { name: string; plan?: string | undefined },
): Promise<Workspace> {
  requirePasswordSession(caller);
  if (plan !== undefined && !caller.isOperator) fail(403, 'Only the operator may choose a plan');
  return services.db.write(async (tx) => {
    const usage = (await lockMembershipsOf(tx, caller.userId)).filter(({ role }) => role === 'owner').length;
    const id = await createWorkspace(services, tx, {
      name,
      plan: plan ?? services.settings.defaultPlan,
      ownerId: caller.userId,
    });
    const workspace = await getWorkspace(tx, id);
    if (usage >= mostOwned && !caller.isOperator) {
      const message = `One person can own ${mostOwned} workspaces`;
      throw limitError(services, workspace, 409, {
        code: 'feature_limit_reached',
        message,
        resource: 'workspaces',
        usage,
        limit: mostOwned,
      });
    }
    await recordAudit(services, tx, { ...caller, workspaceId: id }, { action: 'workspace.create', metadata: { name } });
    return toWorkspace(workspace, 'owner');
  });
}
