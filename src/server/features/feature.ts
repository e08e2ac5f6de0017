import type { Mount, Route } from '../http/route.js';
import type { Blobs } from '../platform/blobs/index.js';
import type { Clock } from '../platform/clock.js';
import type { Secrets } from '../platform/crypto/secrets.js';
import type { Database } from '../platform/db/index.js';
import type { Hooks, Listener } from '../platform/hooks.js';
import type { Chore, JobHandler, JobQueue } from '../platform/jobs/index.js';
import type { Logger } from '../platform/log.js';
import type { Mailer } from '../platform/mail/index.js';
import type { Outbound } from '../platform/outbound/index.js';
import type { Processes } from '../platform/processes/index.js';
import type { ClientResolver, RateLimiter } from '../platform/rate-limits/index.js';
import type { Settings } from '../settings/index.js';

/** The platform, as use cases get it. */
export interface Services {
  readonly settings: Settings;
  readonly clock: Clock;
  readonly db: Database;
  readonly blobs: Blobs;
  readonly jobs: JobQueue;
  readonly hooks: Hooks;
  readonly secrets: Secrets;
  readonly log: Logger;
  readonly processes: Processes;
  readonly limiter: RateLimiter;
  readonly clients: ClientResolver;
  readonly mail: Mailer;
  readonly outbound: Outbound;
}

/** What a feature adds to the server. A delivery worker runs only its delivery mounts, listeners, `interrupt` and `flush`. */
export interface Feature {
  routes?: Route[];
  mounts?: Mount[];
  jobs?: JobHandler[];
  chores?: Chore[];
  listeners?: Listener[];
  /** Runs before the server listens. A `StartupError` stops the start. */
  start?(): Promise<void> | void;
  /** Runs when a stop begins, to end answers that would stream for ever. */
  interrupt?(): void;
  /** Writes out what is held in memory. Runs every few seconds, and after the last request. */
  flush?(): Promise<void>;
  /** Runs last, before the database closes. */
  stop?(): Promise<void> | void;
}

/** State that a feature keeps for one server, such as a cache, made on first use. */
export function perServer<State>(create: (services: Services) => State): (services: Services) => State {
  const states = new WeakMap<Services, State>();
  return (services) => {
    if (!states.has(services)) states.set(services, create(services));
    return states.get(services) as State;
  };
}
