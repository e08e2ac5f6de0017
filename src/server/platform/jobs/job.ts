import { minute, second } from '../clock.js';
import type { Tx } from '../db/index.js';

export interface JobOptions {
  /** Tries before the job is failed for good; 10 unless given. */
  attempts?: number;
  /** How many run at once on a node; 4 unless given. */
  concurrency?: number;
  /** A lane runs one job at a time among all nodes, not on each. A dead node then holds it up until its lease ends. */
  sharesLanes?: boolean;
  /** The wait after the nth failure; 2, 4, 8… seconds up to five minutes unless given. */
  backoff?: (failures: number) => number;
}

/** A kind of background work. A job may run twice, so its handler must be safe to repeat. */
export class Job<Payload> {
  declare readonly types?: (payload: Payload) => void;
  readonly attempts: number;
  readonly concurrency: number;
  readonly sharesLanes: boolean;
  readonly backoff: (failures: number) => number;

  constructor(
    readonly type: string,
    options: JobOptions = {},
  ) {
    this.attempts = options.attempts ?? 10;
    this.concurrency = options.concurrency ?? 4;
    this.sharesLanes = options.sharesLanes ?? false;
    this.backoff = options.backoff ?? ((failures) => Math.min(2 ** failures * second, 5 * minute));
  }
}

/** Thrown by a handler when trying again cannot help. It fails the job at once. */
export class PermanentJobError extends Error {}

/** Thrown by a handler that has to wait for someone else. The job runs again after `wait`, at the cost of no try. */
export class PostponedJobError extends Error {
  constructor(readonly wait: number) {
    super('The job has to wait');
  }
}

export interface JobRun {
  id: string;
  /** Tells this run from every other of the same job. */
  lease: string;
  /** From 1. */
  attempt: number;
  isLastAttempt: boolean;
  /** Aborted when the node stops or loses the job. A handler that then throws is run again at no cost. */
  signal: AbortSignal;
}

/** Runs in the transaction that fails a job for good, also if its process died. It ends whatever waits for the job. */
type GiveUp<Payload> = (tx: Tx, payload: Payload, cause: string) => Promise<void>;

export interface JobHandler {
  job: Job<never>;
  run(payload: never, run: JobRun): Promise<void>;
  giveUp: GiveUp<never> | undefined;
}

export function handle<Payload>(
  job: Job<Payload>,
  run: (payload: Payload, run: JobRun) => Promise<void>,
  giveUp?: GiveUp<Payload>,
): JobHandler {
  return { job, run, giveUp };
}

/** Upkeep that every worker repeats, first at its start. Several nodes may do it at once. */
export interface Chore {
  name: string;
  every: number;
  run(signal: AbortSignal): Promise<void>;
}
