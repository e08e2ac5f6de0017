import type { IncomingMessage, ServerResponse } from 'node:http';
import type { ErrorCode } from '../../../../contract/error-codes.js';
import { type Cost, isWrite } from '../../../../contract/operation.js';
import { rateHeaders, requireRate } from '../../../http/rate-limit.js';
import { day, minute, second } from '../../../platform/clock.js';
import { hashToken } from '../../../platform/crypto/tokens.js';
import type { Rate } from '../../../platform/rate-limits/index.js';
import type { Services } from '../../feature.js';
import { expensiveOperationsOf, limitError, type Plan, planOf, requestsOf, type Subscription } from '../plans/index.js';

/** More tries than a doubling backoff fits into a day. Beyond them a call counts again, or polling would be free. */
const tries = { name: 'idempotency-keys', limit: 20, window: day };
const isRetry = ({ allowed, limit, remaining }: Rate): boolean => allowed && remaining < limit - 1;

/** Counts a request against what all of a workspace's keys share, and refuses it at the first limit that it passes. */
export async function countKeyRequest(
  services: Services,
  workspace: Subscription,
  cost: Cost,
  response: ServerResponse,
): Promise<void> {
  const plan = planOf(services, workspace);
  const hit = (name: string, limit: number, window: number) =>
    services.limiter.hit({ name, limit, window }, workspace.id);
  const kind = isWrite(cost) ? 'write' : 'read';
  const perMinute = { name: `api-${kind}`, limit: plan[`${kind}RequestsPerMinute`], window: minute };

  const burst = await hit('api-burst', plan.burstRequestsPer10Seconds, 10 * second);
  // What the burst limit refuses does not use up the minute.
  const rate = await services.limiter[burst.allowed ? 'hit' : 'peek'](perMinute, workspace.id);
  announce(response, perMinute.name, rate);
  requireRate(burst, 'api_burst_limit_exceeded');
  requireRate(rate, `api_${kind}_limit_exceeded`);
  await countMonthly(services, workspace, plan, response.req);
  if (cost !== 'expensive') return;
  requireRate(
    await hit('api-expensive', plan.expensiveOperationsPerMinute, minute),
    'api_expensive_operation_rate_exceeded',
  );
  const today = await expensiveOperationsOf(services, workspace);
  takeOne(services, workspace, today, plan.expensiveOperationsPerDay, 'api_expensive_operation_limit_exceeded');
}

function announce(response: ServerResponse, policy: string, rate: Rate): void {
  response.setHeader('RateLimit', `limit=${rate.limit}, remaining=${rate.remaining}, reset=${rate.resetIn}`);
  response.setHeader('RateLimit-Policy', `"${policy}";q=${rate.limit};w=60`);
  for (const [name, value] of Object.entries(rateHeaders(rate))) response.setHeader(name, value);
}

async function countMonthly(services: Services, workspace: Subscription, plan: Plan, request: IncomingMessage) {
  const { limiter } = services;
  const idempotencyKey = request.headers['idempotency-key'];
  // Only the same call is a retry, or one key could make every request free.
  const call = idempotencyKey && hashToken(`${workspace.id} ${request.method} ${request.url} ${idempotencyKey}`);
  if (call && isRetry(await limiter.peek(tries, call)) && isRetry(await limiter.hit(tries, call))) return;

  const requests = await requestsOf(services, workspace);
  takeOne(services, workspace, requests, plan.requestsPerMonth, 'api_monthly_quota_exceeded');
  // Of two first tries at once, one gives its count back.
  if (call && isRetry(await limiter.hit(tries, call))) requests.tally.unwritten--;
}

function takeOne(
  services: Services,
  workspace: Subscription,
  { tally, resetAt }: Awaited<ReturnType<typeof requestsOf>>,
  limit: number,
  code: ErrorCode,
): void {
  const usage = tally.total;
  const { resource } = tally.key;
  if (usage >= limit) {
    const message = `The plan's ${limit} ${resource.replace('_', ' ').replace('api', 'API')} are used up for now`;
    throw limitError(services, workspace, 429, { code, message, resource, usage, limit, resetAt });
  }
  tally.unwritten++;
}
