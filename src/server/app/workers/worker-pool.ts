import cluster, { type Worker } from 'node:cluster';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import type { Services } from '../../features/feature.js';
import type { Route } from '../../http/route.js';
import { second } from '../../platform/clock.js';
import { errorMessage, StartupError } from '../../platform/errors.js';
import { Channel, capacity, defaultWorkers } from '../../platform/processes/index.js';
import type { RateRule } from '../../platform/rate-limits/index.js';
import type { Settings } from '../../settings/index.js';
import { stopTimeout } from '../listener.js';
import { type Assignment, type ClockOffsets, loadedRelease } from './protocol.js';
import { shareChanges } from './share-changes.js';

/** Before another try, when a worker could not start. */
const retryDelay = 5 * second;

export function workerCount({ workers, roles }: Settings): number {
  // A process manager's own cluster mode has made this process a worker already.
  return roles.includes('delivery') && cluster.isPrimary ? (workers ?? defaultWorkers(capacity())) : 0;
}

/** The processes that answer on the delivery port, which takes turns among them. One that dies is replaced. */
export class WorkerPool {
  readonly #running = new Map<Worker, Channel>();
  readonly #whenShared: () => Promise<void>;
  #release = '';
  #isStopping = false;

  constructor(
    private readonly services: Services,
    private readonly count: number,
  ) {
    this.#whenShared = shareChanges(services);
  }

  /** An answer can tell of another's write, as a polled upload does of its job's, so it too waits for the workers. */
  answeringAfterWorkers(route: Route): Route {
    return { ...route, handle: (input) => route.handle(input).finally(this.#whenShared) };
  }

  /** Resolves once all of them listen. */
  async start(): Promise<void> {
    const { processes, limiter, jobs } = this.services;
    this.#release = await loadedRelease();
    processes.on('hit', ({ rule, subject }: { rule: RateRule; subject: string }) => limiter.hit(rule, subject));
    processes.on('refund', ({ rule, subject }: { rule: RateRule; subject: string }) => limiter.refund(rule, subject));
    processes.on('peek', ({ rule, subject }: { rule: RateRule; subject: string }) => limiter.peek(rule, subject));
    processes.on('enqueued', () => jobs.emit('enqueued'));
    cluster.setupPrimary({ exec: fileURLToPath(new URL('./worker-process.js', import.meta.url)), args: [] });
    await Promise.all(Array.from({ length: this.count }, (_, index) => this.#launch(index + 1)));
  }

  /** Has the workers follow a clock that was moved. */
  syncClock(): Promise<void> {
    return this.services.processes.tellWorkers('clock', this.#clockOffsets());
  }

  /** Each finishes its requests and hands over its counters. */
  async stop(): Promise<void> {
    this.#isStopping = true;
    const stopping = [...this.#running].map(async ([worker, channel]) => {
      const exited = once(worker, 'exit');
      const kill = () => worker.process.kill('SIGKILL');
      const deadline = setTimeout(kill, stopTimeout + 3 * second);
      if (this.services.processes.workers.has(channel)) channel.ask('stop').catch(() => {});
      else kill();
      await exited;
      clearTimeout(deadline);
    });
    await Promise.all(stopping);
  }

  async #launch(number: number): Promise<void> {
    const { processes, settings, log } = this.services;
    const worker = cluster.fork();
    const channel = new Channel(worker, processes.answer);
    this.#running.set(worker, channel);
    worker.on('error', (error) => log.warn({ err: error }, 'cannot reach a delivery worker'));
    worker.once('exit', () => {
      this.#running.delete(worker);
      processes.workers.delete(channel);
    });
    try {
      // Whatever is sent before its program has loaded is lost.
      await Promise.race([once(worker, 'message'), once(worker, 'disconnect')]);
      const clock = this.#clockOffsets();
      await channel.ask('open', { settings, number, count: this.count, release: this.#release, clock } as Assignment);
      // From here on it hears of every change, so it may answer.
      processes.workers.add(channel);
      await channel.ask('clock', this.#clockOffsets());
      await channel.ask('listen');
    } catch (error) {
      worker.process.kill('SIGKILL');
      throw new StartupError(`A delivery worker did not start: ${errorMessage(error)}`);
    }
    worker.once('exit', (code, signal) => {
      if (this.#isStopping) return;
      log.error({ worker: number, code, signal }, 'a delivery worker ended, and is being replaced');
      this.#replace(number);
    });
  }

  #replace(number: number): void {
    if (this.#isStopping) return;
    this.#launch(number).catch((error) => {
      if (this.#isStopping) return;
      this.services.log.error({ worker: number, cause: error.message }, 'cannot replace a delivery worker');
      setTimeout(() => this.#replace(number), retryDelay).unref();
    });
  }

  #clockOffsets(): ClockOffsets {
    const { clock } = this.services;
    // The time between two readings is no offset.
    const rounded = (offset: number) => (Math.abs(offset) < 10 ? 0 : offset);
    return { now: rounded(clock.now() - Date.now()), elapsed: rounded(clock.elapsed() - performance.now()) };
  }
}
