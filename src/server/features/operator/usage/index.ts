import { planOperations, type Usage } from '../../../../contract/plans.js';
import { formatTimestamp } from '../../../../contract/time.js';
import { route } from '../../../http/route.js';
import { countActiveKeys } from '../../core/api-keys/index.js';
import {
  deliveryMeter,
  deliveryResource,
  expensiveOperationsOf,
  periodOf,
  planOf,
  readUsage,
  requestsOf,
  uploadLimitOf,
} from '../../core/plans/index.js';
import { countSeats, getWorkspace } from '../../core/workspaces/index.js';
import type { Feature, Services } from '../../feature.js';
import { scanPagesOf } from '../../imports/site-imports/index.js';

const allowance = (used: number, limit: number, resetAt: number | null = null, reserved = 0) => ({
  used,
  reserved,
  limit,
  resetAt: formatTimestamp(resetAt),
});

async function usageOf(services: Services, workspaceId: string): Promise<Usage> {
  const db = services.db.read;
  const now = services.clock.now();
  const workspace = await getWorkspace(db, workspaceId);
  const { id: effectivePlan, ...plan } = planOf(services, workspace);
  const period = periodOf(workspace, now);
  const [requests, expensive, seats, keys, scanPages, delivered] = await Promise.all([
    requestsOf(services, workspace),
    expensiveOperationsOf(services, workspace),
    countSeats(db, workspaceId, now),
    countActiveKeys(db, workspaceId, now),
    scanPagesOf(services, db, workspace),
    readUsage(db, { workspace_id: workspaceId, resource: deliveryResource, period_start: period.start }),
  ]);
  return {
    plan: workspace.plan,
    effectivePlan,
    billingStatus: workspace.billing_status,
    periodStart: formatTimestamp(period.start),
    periodEnd: formatTimestamp(period.end),
    maxUploadBytes: uploadLimitOf(services, workspace),
    storageBytes: allowance(workspace.used_bytes, plan.storageBytes, null, workspace.reserved_bytes),
    deliveryBytes: allowance(
      delivered + deliveryMeter(services).unwritten(workspaceId),
      plan.deliveryBytesPerMonth,
      period.end,
    ),
    apiRequests: allowance(requests.tally.total, plan.requestsPerMonth, requests.resetAt),
    expensiveOperations: allowance(expensive.tally.total, plan.expensiveOperationsPerDay, expensive.resetAt),
    seats: allowance(seats.used, plan.seats, null, seats.reserved),
    apiKeys: allowance(keys, plan.activeApiKeys),
    scanPages: allowance(scanPages.used, plan.scanPagesPerMonth, period.end, scanPages.reserved),
    figures: plan,
  };
}

export const usage = (services: Services): Feature => ({
  routes: [route(planOperations.getUsage, ({ caller }) => usageOf(services, caller.workspaceId))],
});
