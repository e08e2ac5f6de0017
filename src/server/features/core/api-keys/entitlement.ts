import type { Entitlement } from '../../../../contract/plans.js';
import { formatTimestamp } from '../../../../contract/time.js';
import type { Reader, Tx } from '../../../platform/db/index.js';
import type { Services } from '../../feature.js';
import { apiAccessError, apiAccessProblem, limitError, periodOf, planOf } from '../plans/index.js';
import { getWorkspace, lockWorkspace } from '../workspaces/index.js';

export async function countActiveKeys(db: Reader, workspaceId: string, now: number): Promise<number> {
  const { count } = await db
    .selectFrom('api_keys')
    .select((eb) => eb.fn.countAll<number>().as('count'))
    .where('workspace_id', '=', workspaceId)
    .where('revoked_at', 'is', null)
    .where((eb) => eb.or([eb('expires_at', 'is', null), eb('expires_at', '>', now)]))
    .executeTakeFirstOrThrow();
  return count;
}

export async function requireKeySlot(services: Services, tx: Tx, workspaceId: string): Promise<void> {
  const { workspace } = await lockWorkspace(tx, workspaceId);
  const problem = apiAccessProblem(services, workspace);
  if (problem) throw apiAccessError(problem);
  const usage = await countActiveKeys(tx, workspaceId, services.clock.now());
  const limit = planOf(services, workspace).activeApiKeys;
  if (usage < limit) return;
  const message = `The plan's limit on active API keys is ${limit}. Revoke one first.`;
  throw limitError(services, workspace, 409, {
    code: 'api_key_limit_reached',
    message,
    resource: 'api_keys',
    usage,
    limit,
  });
}

export async function entitlementOf(services: Services, workspaceId: string): Promise<Entitlement> {
  const workspace = await getWorkspace(services.db.read, workspaceId);
  const now = services.clock.now();
  const reason = apiAccessProblem(services, workspace);
  const plan = planOf(services, workspace);
  return {
    enabled: reason === null,
    reason,
    plan: workspace.plan,
    billingStatus: workspace.billing_status,
    currentPeriodEnd: formatTimestamp(workspace.period_end ?? periodOf(workspace, now).end),
    limits: reason
      ? null
      : {
          readRequestsPerMinute: plan.readRequestsPerMinute,
          writeRequestsPerMinute: plan.writeRequestsPerMinute,
          burstRequestsPer10Seconds: plan.burstRequestsPer10Seconds,
          expensiveOperationsPerMinute: plan.expensiveOperationsPerMinute,
          expensiveOperationsPerDay: plan.expensiveOperationsPerDay,
          requestsPerMonth: plan.requestsPerMonth,
          activeApiKeys: plan.activeApiKeys,
          maxUploadBytes: plan.maxUploadBytes,
        },
    activeApiKeys: await countActiveKeys(services.db.read, workspaceId, now),
  };
}
