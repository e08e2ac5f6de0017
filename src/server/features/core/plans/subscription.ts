import type { Services } from '../../feature.js';
import { isPlanId, plansOf } from './load-plans.js';
import type { Plan } from './plan-table.js';
import type { Subscription } from './tables.js';

/** The entry plan has no billing, so it is always active. */
export function isActive(workspace: Subscription, now: number): boolean {
  return (
    workspace.plan === 'hobby' || (workspace.billing_status === 'active' && (workspace.period_end ?? now + 1) > now)
  );
}

/** The figures that hold now: those of the entry plan while a paid one is inactive. */
export function planOf(services: Services, workspace: Subscription): Plan {
  const { plan } = workspace;
  return plansOf(services)[isPlanId(plan) && isActive(workspace, services.clock.now()) ? plan : 'hobby'];
}

export interface Period {
  start: number;
  end: number;
}

/** The UTC calendar month, or with a period end set, the month that ends on that day and time. */
export function periodOf({ period_end }: Pick<Subscription, 'period_end'>, now: number): Period {
  const anchor = new Date(period_end ?? 0);
  const today = new Date(now);
  const boundary = (monthsAhead: number): number => {
    const year = today.getUTCFullYear();
    const month = today.getUTCMonth() + monthsAhead;
    const lastDay = new Date(Date.UTC(year, month + 1, 0)).getUTCDate();
    return Date.UTC(year, month, Math.min(anchor.getUTCDate(), lastDay)) + (anchor.getTime() % 86_400_000);
  };
  return boundary(0) <= now ? { start: boundary(0), end: boundary(1) } : { start: boundary(-1), end: boundary(0) };
}
