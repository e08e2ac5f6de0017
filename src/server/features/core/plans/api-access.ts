import type { Entitlement } from '../../../../contract/plans.js';
import { ApiError } from '../../../http/errors.js';
import { day } from '../../../platform/clock.js';
import type { Flag } from '../../../platform/db/index.js';
import type { Services } from '../../feature.js';
import { operationMeter } from './operation-meter.js';
import { isActive, periodOf, planOf } from './subscription.js';
import type { Subscription } from './tables.js';

type Subject = Subscription & { api_access_disabled: Flag };
type Reason = NonNullable<Entitlement['reason']>;

const explanations: Record<Reason, string> = {
  subscription_inactive: "The workspace's plan is not active, so its keys are paused",
  paid_plan_required: "The workspace's plan has no API access",
  api_access_disabled: 'The operator has turned off API access for this workspace',
};

/** Why the workspace's keys do not work now; null if they do. */
export function apiAccessProblem(services: Services, workspace: Subject): Reason | null {
  if (!isActive(workspace, services.clock.now())) return 'subscription_inactive';
  if (workspace.api_access_disabled) return 'api_access_disabled';
  return planOf(services, workspace).apiAccess ? null : 'paid_plan_required';
}

export const apiAccessError = (reason: Reason): ApiError =>
  new ApiError(403, { code: reason, message: explanations[reason] });

async function allowance(services: Services, workspace: Subscription, resource: string, start: number, end: number) {
  const tally = await operationMeter(services).tally({ workspace_id: workspace.id, resource, period_start: start });
  return { tally, resetAt: end };
}

/** The API requests of this period. */
export function requestsOf(services: Services, workspace: Subscription) {
  const { start, end } = periodOf(workspace, services.clock.now());
  return allowance(services, workspace, 'api_requests', start, end);
}

/** The expensive operations of this UTC day. */
export function expensiveOperationsOf(services: Services, workspace: Subscription) {
  const start = Math.floor(services.clock.now() / day) * day;
  return allowance(services, workspace, 'expensive_operations', start, start + day);
}
