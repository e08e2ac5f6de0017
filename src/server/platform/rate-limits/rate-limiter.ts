import { unlimited } from '../../../contract/plans.js';
import type { Clock } from '../clock.js';
import type { Database } from '../db/index.js';
import { LocalWindows, latestWindowEnd, type RateWindow } from './local-windows.js';
import { hitShared, peekShared, pruneShared, refundShared } from './shared-windows.js';

export interface RateRule {
  /** Rules of one name share their counts, and must have one window length. */
  name: string;
  limit: number;
  /** In milliseconds. */
  window: number;
}

export interface Rate {
  allowed: boolean;
  limit: number;
  remaining: number;
  resetAt: number;
  /** Whole seconds until `resetAt`. */
  resetIn: number;
}

const queryFor = ({ name, window }: RateRule, subject: string, now: number) => ({
  key: `${name} ${subject}`,
  now,
  latestEnd: latestWindowEnd(now, window),
});

/** Counts in memory on SQLite, and in the database on PostgreSQL, where there may be several nodes. */
export class RateLimiter {
  readonly #local = new Map<string, LocalWindows>();

  constructor(
    private readonly db: Database,
    private readonly clock: Clock,
  ) {}

  /** Counts one more for `subject`, such as a client or a key. */
  async hit(rule: RateRule, subject: string): Promise<Rate> {
    if (!this.#isShared(rule)) return this.hitLocal(rule, subject);
    const now = this.clock.now();
    const [window] = await hitShared(this.db.read, { ...queryFor(rule, subject, now), endsAt: now + rule.window });
    return this.#rate(rule, window as RateWindow);
  }

  /** As `hit`, but on this node alone and at once, for hot paths. */
  hitLocal(rule: RateRule, subject: string): Rate {
    return this.#rate(rule, this.#windowsOf(rule).hit(subject));
  }

  /** What `hit` would answer, without counting. */
  async peek(rule: RateRule, subject: string): Promise<Rate> {
    const now = this.clock.now();
    const window = this.#isShared(rule)
      ? (await peekShared(this.db.read, queryFor(rule, subject, now)))[0]
      : this.#windowsOf(rule).peek(subject);
    return this.#rate(rule, { hits: (window?.hits ?? 0) + 1, endsAt: window?.endsAt ?? now + rule.window });
  }

  /** Takes a `hit` back, where only failures count. */
  async refund(rule: RateRule, subject: string): Promise<void> {
    if (this.#isShared(rule)) return void (await refundShared(this.db.read, queryFor(rule, subject, this.clock.now())));
    const window = this.#windowsOf(rule).peek(subject);
    if (window?.hits) window.hits--;
  }

  /** Forgets windows that have ended. */
  async prune(): Promise<void> {
    for (const windows of this.#local.values()) windows.prune();
    if (this.db.dialect === 'postgres') await pruneShared(this.db.read, { now: this.clock.now() });
  }

  /** A limit that nobody can reach is not worth a query. */
  #isShared(rule: RateRule): boolean {
    return this.db.dialect === 'postgres' && rule.limit < unlimited;
  }

  #windowsOf({ name, window }: RateRule): LocalWindows {
    let windows = this.#local.get(name);
    if (!windows) {
      windows = new LocalWindows(this.clock, window);
      this.#local.set(name, windows);
    }
    return windows;
  }

  #rate({ limit }: RateRule, { hits, endsAt }: RateWindow): Rate {
    const resetIn = Math.max(1, Math.ceil((endsAt - this.clock.now()) / 1000));
    return { allowed: hits <= limit, limit, remaining: Math.max(0, limit - hits), resetAt: endsAt, resetIn };
  }
}
