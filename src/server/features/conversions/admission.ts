import { sql } from 'kysely';
import { ApiError } from '../../http/errors.js';
import { retryHeaders } from '../../http/rate-limit.js';
import { day, second } from '../../platform/clock.js';
import { isSqlite, type Tx } from '../../platform/db/index.js';
import { addUsage, limitError, periodOf, readUsage, type Subscription } from '../core/plans/index.js';
import type { Services } from '../feature.js';
import type { Locked } from '../locked.js';
import { anonymousLimits, limitsOf } from './limits.js';
import type { ConversionRow } from './tables.js';

type LimitViolation = Parameters<typeof limitError>[3];
const busyPause = 5 * second;

/** A plan's refusal, or for an anonymous caller the same without a plan to recommend. */
function refusal(
  services: Services,
  workspace: Subscription | undefined,
  status: number,
  violation: LimitViolation,
): ApiError {
  if (workspace) return limitError(services, workspace, status, violation);
  const { resetAt, ...body } = violation;
  if (!resetAt) return new ApiError(status, body);
  const resetIn = Math.ceil((resetAt - services.clock.now()) / second);
  const headers = retryHeaders({ limit: violation.limit, remaining: 0, resetAt, resetIn });
  return new ApiError(status, { ...body, retryAfter: resetIn }, headers);
}

export function requireSize(services: Services, workspace: Subscription | undefined, job: ConversionRow): void {
  const limits = limitsOf(services, workspace);
  const kind = job.category === 'video' ? 'video' : 'conversion';
  const limit = kind === 'video' ? limits.videoMaxBytes : limits.maxBytes;
  if (job.source_bytes <= limit) return;
  throw refusal(services, workspace, 413, {
    code: `${kind}_size_limit`,
    message: `The file has ${job.source_bytes} bytes; the limit for a ${kind} is ${limit}`,
    resource: `${kind}_bytes`,
    requested: job.source_bytes,
    limit,
  });
}

/** Does for an anonymous caller what `lockWorkspace` does for the others. */
async function lockClient(tx: Tx, client: string | null): Promise<void> {
  if (!isSqlite(tx)) await sql`select pg_advisory_xact_lock(hashtext(${client}))`.execute(tx);
}

export async function requireDailyJob(services: Services, tx: Tx, { client }: ConversionRow): Promise<void> {
  await lockClient(tx, client);
  const limit = anonymousLimits.dailyJobs;
  const made = await tx
    .selectFrom('conversions')
    .select('created_at')
    .where('client', '=', client)
    .where('created_at', '>', services.clock.now() - day)
    .orderBy('created_at')
    .execute();
  if (!made[0] || made.length < limit) return;
  throw refusal(services, undefined, 429, {
    code: 'conversion_daily_limit',
    message: `Without signing in, the limit is ${limit} conversions in 24 hours`,
    resource: 'conversion_jobs',
    usage: made.length,
    limit,
    resetAt: made[0].created_at + day,
  });
}

const mostUnstarted = 25;

/** An unstarted job soon gives its place up but keeps its upload, which no storage quota counts. */
export async function requireUnstartedBelowLimit(services: Services, tx: Tx, workspace: Subscription): Promise<void> {
  const limit = Math.max(mostUnstarted, limitsOf(services, workspace).concurrency);
  const { usage } = await tx
    .selectFrom('conversions')
    .select((eb) => eb.fn.countAll<number>().as('usage'))
    .where('workspace_id', '=', workspace.id)
    .where('status', 'in', ['created', 'uploaded'])
    .where('expires_at', '>', services.clock.now())
    .executeTakeFirstOrThrow();
  if (usage < limit) return;
  const message = `${usage} conversions were never started. Start or cancel some.`;
  throw limitError(services, workspace, 429, {
    code: 'conversion_concurrency_limit',
    message,
    resource: 'unstarted_conversions',
    usage,
    limit,
  });
}

/** A video counts against two allowances: that of all conversions, and its own. */
const kindsOf = (job: ConversionRow): ('video' | 'conversion')[] =>
  job.category === 'video' ? ['video', 'conversion'] : ['conversion'];

const counterOf = ({ clock }: Services, workspace: Subscription, kind: string) => ({
  workspace_id: workspace.id,
  resource: `${kind}_units`,
  period_start: periodOf(workspace, clock.now()).start,
});

/** Refuses a job for which the caller has no free place or too few units. */
export async function admit(
  services: Services,
  tx: Tx,
  workspace: Locked<Subscription> | undefined,
  job: ConversionRow,
) {
  if (!workspace) await lockClient(tx, job.client);
  const now = services.clock.now();
  const limits = limitsOf(services, workspace);
  const held = await tx
    .selectFrom('conversions')
    .select(['category', 'units'])
    .where((eb) => (workspace ? eb('workspace_id', '=', workspace.id) : eb('client', '=', job.client)))
    .where('held_until', '>', now)
    .execute();
  for (const kind of kindsOf(job)) {
    const isVideo = kind === 'video';
    const others = held.filter(({ category }) => !isVideo || category === 'video');
    const atOnce = isVideo ? limits.videoConcurrency : limits.concurrency;
    if (others.length >= atOnce) {
      throw refusal(services, workspace, 429, {
        code: `${kind}_concurrency_limit`,
        message: `The limit on ${kind}s at once is ${atOnce}. Wait for one to end, or cancel it.`,
        resource: `${kind}_jobs`,
        usage: others.length,
        limit: atOnce,
        resetAt: now + busyPause,
      });
    }
    const limit = isVideo ? limits.videoMonthlyUnits : limits.monthlyUnits;
    if (!workspace || limit === null) continue;
    const counter = counterOf(services, workspace, kind);
    const usage = await readUsage(tx, counter);
    const reserved = others.reduce((sum, { units }) => sum + units, 0);
    if (usage + reserved + job.units <= limit) continue;
    throw limitError(services, workspace, 429, {
      code: 'usage_limit_exceeded',
      message: `The job costs ${job.units} of the month's ${limit} ${kind} units, and ${Math.max(0, limit - usage - reserved)} are left`,
      resource: counter.resource,
      usage,
      reserved,
      requested: job.units,
      limit,
      resetAt: periodOf(workspace, now).end,
    });
  }
}

export async function spendUnits(services: Services, tx: Tx, workspace: Subscription, job: ConversionRow) {
  for (const kind of kindsOf(job)) await addUsage(tx, counterOf(services, workspace, kind), job.units);
}
