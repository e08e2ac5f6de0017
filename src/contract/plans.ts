import { z } from 'zod';
import { access } from './access.js';
import { timestamp } from './common.js';
import { operation } from './operation.js';

export const planIds = ['hobby', 'personal', 'pro', 'business', 'enterprise', 'self_hosted'] as const;
export type PlanId = (typeof planIds)[number];

/** The figure that stands for "no limit": out of anyone's reach, yet finite, so that headers and JSON stay numbers. */
export const unlimited = 1e15;

export const planFigures = z
  .record(z.string(), z.union([z.number(), z.boolean(), z.string()]))
  .describe('By the names that the plans file uses. 1e15 means no limit.');

export const entitlement = z.object({
  enabled: z.boolean(),
  reason: z.enum(['subscription_inactive', 'paid_plan_required', 'api_access_disabled']).nullable(),
  plan: z.string(),
  billingStatus: z.string(),
  currentPeriodEnd: timestamp,
  limits: z
    .object({
      readRequestsPerMinute: z.int(),
      writeRequestsPerMinute: z.int(),
      burstRequestsPer10Seconds: z.int(),
      expensiveOperationsPerMinute: z.int(),
      expensiveOperationsPerDay: z.int(),
      requestsPerMonth: z.int(),
      activeApiKeys: z.int(),
      maxUploadBytes: z.int(),
    })
    .nullable(),
  activeApiKeys: z.int(),
});
export type Entitlement = z.output<typeof entitlement>;

const allowance = z.object({
  used: z.int(),
  reserved: z.int().describe('Held by uploads in progress, or by pending invitations'),
  limit: z.int().describe('1e15 means no limit'),
  resetAt: timestamp.nullable(),
});

export const usage = z.object({
  plan: z.string(),
  effectivePlan: z.enum(planIds).describe('The plan whose figures hold now: `hobby` while a paid one is inactive'),
  billingStatus: z.string(),
  periodStart: timestamp,
  periodEnd: timestamp,
  maxUploadBytes: z.int().describe("The lower of the plan's and the workspace's own limit"),
  storageBytes: allowance,
  deliveryBytes: allowance,
  apiRequests: allowance,
  expensiveOperations: allowance,
  seats: allowance,
  apiKeys: allowance,
  scanPages: allowance,
  figures: planFigures,
});
export type Usage = z.output<typeof usage>;

export const planOperations = {
  getApiEntitlement: operation({
    method: 'GET',
    path: '/api/workspaces/current/api-entitlement',
    summary: 'Say whether API keys work, and within which limits',
    access: access.administer,
    scope: 'workspace:read',
    cost: 'read',
    response: entitlement,
  }),
  getUsage: operation({
    method: 'GET',
    path: '/api/workspaces/current/usage',
    summary: 'Get what the workspace uses of its plan',
    access: access.readWorkspace,
    scope: 'workspace:read',
    cost: 'read',
    response: usage,
  }),
};
