import type { Clock } from '../../platform/clock.js';
import type { Database } from '../../platform/db/index.js';
import type { Channel } from '../../platform/processes/index.js';
import { type Rate, RateLimiter, type RateRule } from '../../platform/rate-limits/index.js';

/** A worker's limiter has the main process count, so that a limit holds for the node as a whole. */
export class WorkerLimiter extends RateLimiter {
  constructor(
    db: Database,
    clock: Clock,
    private readonly main: Channel,
  ) {
    super(db, clock);
  }

  override hit(rule: RateRule, subject: string): Promise<Rate> {
    return this.main.ask('hit', { rule, subject });
  }

  override refund(rule: RateRule, subject: string): Promise<void> {
    return this.main.ask('refund', { rule, subject });
  }

  override peek(rule: RateRule, subject: string): Promise<Rate> {
    return this.main.ask('peek', { rule, subject });
  }
}
