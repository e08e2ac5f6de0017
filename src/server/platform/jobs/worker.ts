import type { Clock } from '../clock.js';
import type { Database } from '../db/index.js';
import { errorMessage } from '../errors.js';
import type { Logger } from '../log.js';
import { type Chore, type JobHandler, PermanentJobError, PostponedJobError } from './job.js';
import { claimJobs, dueIn, findDueTypes, leaseLength, lockRunning, retimeJobs, updateLeased } from './leases.js';
import type { JobQueue } from './queue.js';
import type { JobRow } from './tables.js';

const pollMilliseconds = 250;
const retimeMilliseconds = 5000;

interface Running {
  row: JobRow;
  abort: AbortController;
  ended: Promise<void>;
}

export interface WorkerParts {
  db: Database;
  jobs: JobQueue;
  clock: Clock;
  log: Logger;
}

/** Runs due jobs and chores on this node. */
export class JobWorker {
  readonly #handlers: Map<string, JobHandler>;
  readonly #running = new Map<string, Running>();
  readonly #chores: { chore: Chore; dueAt: number; running?: Promise<void> | undefined }[];
  readonly #stopping = new AbortController();
  readonly #timers: NodeJS.Timeout[] = [];
  #polling: Promise<void> | undefined;
  #pollAgain = false;
  #polledAt = 0;
  #retimeAt = 0;

  constructor(
    private readonly parts: WorkerParts,
    handlers: JobHandler[],
    chores: Chore[],
  ) {
    this.#handlers = new Map(handlers.map((handler) => [handler.job.type, handler]));
    this.#chores = chores.map((chore) => ({ chore, dueAt: 0 }));
  }

  start(): void {
    this.parts.jobs.on('enqueued', () => this.#wake());
    this.#timers.push(
      setInterval(() => this.#tick(), pollMilliseconds),
      setInterval(() => void this.#renewLeases(), leaseLength / 4),
    );
    this.#tick();
  }

  /** Resolves once nothing is due or running. */
  async drain(): Promise<void> {
    // Work that began before this call may have read an earlier time.
    await Promise.all([this.#polling, ...this.#chores.map((entry) => entry.running)]);
    this.#tick();
    for (let work = this.#work(); work.length > 0; work = this.#work()) await Promise.all(work);
  }

  /** Takes no more work, asks what is running to end, and waits for it. */
  async stop(): Promise<void> {
    this.#stopping.abort();
    await this.#polling;
    for (const { abort } of this.#running.values()) abort.abort();
    await Promise.all(this.#work());
    for (const timer of this.#timers) clearInterval(timer);
  }

  #work(): Promise<void>[] {
    const jobs = [...this.#running.values()].map((running) => running.ended);
    return [this.#polling, ...jobs, ...this.#chores.map((entry) => entry.running)].filter((work) => work !== undefined);
  }

  #tick(): void {
    const { signal } = this.#stopping;
    if (signal.aborted) return;
    const now = this.parts.clock.elapsed();
    for (const entry of this.#chores) {
      if (entry.running || entry.dueAt > now) continue;
      entry.dueAt = now + entry.chore.every;
      entry.running = entry.chore
        .run(signal)
        .catch((error) => {
          if (!signal.aborted) this.parts.log.warn({ chore: entry.chore.name, err: error }, 'chore failed');
        })
        .finally(() => {
          entry.running = undefined;
        });
    }
    this.#wake();
  }

  #wake(): void {
    this.#pollAgain = true;
    if (this.#polling || this.#stopping.signal.aborted) return;
    this.#pollAgain = false;
    this.#polling = this.#poll()
      .catch((error) => this.parts.log.debug({ err: error }, 'cannot look for jobs'))
      .finally(() => {
        this.#polling = undefined;
        if (this.#pollAgain) this.#wake();
      });
  }

  async #poll(): Promise<void> {
    const { db, clock } = this.parts;
    await this.#retime();
    for (const { type } of await findDueTypes(db.read, { now: clock.now() })) {
      // A type without a handler belongs to a newer node.
      const handler = this.#handlers.get(type);
      const mine = [...this.#running.values()].map(({ row }) => row).filter((row) => row.type === type);
      const free = (handler?.job.concurrency ?? 0) - mine.length;
      if (!handler || free <= 0) continue;
      const rows = await db.write(async (tx) => {
        const asksOthers = handler.job.sharesLanes && db.dialect === 'postgres';
        const anywhere = asksOthers ? await lockRunning(tx, type, clock.now()) : [];
        return claimJobs(tx, type, free, [...mine, ...anywhere], clock.now());
      });
      for (const row of rows) this.#begin(handler, row);
      // Jobs of other lanes may wait behind those that were passed over.
      if (rows.length < free && rows.some((row) => row.lane !== null)) this.#pollAgain = true;
    }
  }

  /** At once if this node's clock has stepped back, and now and then for the sake of other nodes' clocks. */
  async #retime(): Promise<void> {
    const { db, clock } = this.parts;
    const hasSteppedBack = clock.now() < this.#polledAt;
    this.#polledAt = clock.now();
    if (!hasSteppedBack && clock.elapsed() < this.#retimeAt) return;
    this.#retimeAt = clock.elapsed() + retimeMilliseconds;
    await retimeJobs(db, clock);
  }

  #begin(handler: JobHandler, row: JobRow): void {
    const abort = new AbortController();
    const ended = this.#execute(handler, row, abort.signal)
      .then((outcome) => this.#record(handler, row, outcome))
      .catch((error) => this.parts.log.warn({ job: row.id, err: error }, 'cannot record the end of a job'))
      .then(() => {
        this.#running.delete(row.id);
        this.#wake();
      });
    this.#running.set(row.id, { row, abort, ended });
  }

  #record({ giveUp }: JobHandler, row: JobRow, outcome: Partial<JobRow>): Promise<void> {
    return this.parts.db.write(async (tx) => {
      const isOwn = await updateLeased(tx, row, outcome);
      if (isOwn && outcome.status === 'failed')
        await giveUp?.(tx, JSON.parse(row.payload) as never, outcome.error ?? '');
    });
  }

  async #execute({ job, run }: JobHandler, row: JobRow, signal: AbortSignal): Promise<Partial<JobRow>> {
    const { clock, log } = this.parts;
    if (row.attempts > job.attempts) {
      // The last try left no outcome. Another might bring the process down again.
      log.error({ job: row.id, type: row.type }, 'job given up: the process ended during its last try');
      const error = 'The server stopped during the last try';
      return { status: 'failed', attempts: row.attempts - 1, error, finished_at: clock.now() };
    }
    const isLastAttempt = row.attempts >= job.attempts;
    const lease = row.lease as string;
    try {
      await run(JSON.parse(row.payload) as never, { id: row.id, lease, attempt: row.attempts, isLastAttempt, signal });
      return { status: 'done', error: null, finished_at: clock.now() };
    } catch (error) {
      const wait = error instanceof PostponedJobError ? error.wait : undefined;
      if (signal.aborted || wait !== undefined)
        return { status: 'queued', ...dueIn(wait ?? 0, clock.now()), attempts: row.attempts - 1 };
      log.warn({ job: row.id, type: row.type, attempt: row.attempts, err: error }, 'job failed');
      return isLastAttempt || error instanceof PermanentJobError
        ? { status: 'failed', error: errorMessage(error), finished_at: clock.now() }
        : { status: 'queued', error: errorMessage(error), ...dueIn(job.backoff(row.attempts), clock.now()) };
    }
  }

  async #renewLeases(): Promise<void> {
    const { db, clock, log } = this.parts;
    const renewals = [...this.#running.values()].map(async ({ row, abort }) => {
      if (!(await db.write((tx) => updateLeased(tx, row, dueIn(leaseLength, clock.now()))))) abort.abort();
    });
    await Promise.all(renewals).catch((error) => log.warn({ err: error }, 'cannot renew job leases'));
  }
}
