import { availableParallelism } from 'node:os';
import { second } from '../clock.js';
import { MiB } from '../sizes.js';
import { ImageBusyError } from './engine.js';

export interface QueueLimits {
  workers: number;
  /** For the estimates of the running tasks together. A task that needs more runs alone. */
  memoryBytes: number;
  waiting: number;
  waitMilliseconds: number;
}

/** A render holds a libuv thread, and so does every read of a file: two are always left for those. */
const spareThreads = (Number(process.env.UV_THREADPOOL_SIZE) || 4) - 2;

const defaultLimits: QueueLimits = {
  workers: Math.max(1, Math.min(spareThreads, Math.max(2, availableParallelism()))),
  memoryBytes: 256 * MiB,
  waiting: 256,
  waitMilliseconds: 20 * second,
};

interface Waiter {
  memoryBytes: number;
  start(): void;
}

/** Runs renders in the order of their arrival, and refuses with `ImageBusyError` what would wait too long. */
export class RenderQueue {
  readonly #waiting = new Set<Waiter>();
  #running = 0;
  #memoryBytes = 0;

  constructor(private readonly limits = defaultLimits) {}

  async run<Result>(memoryBytes: number, task: () => Promise<Result>): Promise<Result> {
    await this.#turn(memoryBytes);
    try {
      return await task();
    } finally {
      this.#running--;
      this.#memoryBytes -= memoryBytes;
      this.#advance();
    }
  }

  #turn(memoryBytes: number): Promise<void> {
    return new Promise((resolve, reject) => {
      const refuse = () => reject(new ImageBusyError('Too many images are being transformed. Try again shortly.'));
      if (this.#waiting.size >= this.limits.waiting) return refuse();
      const timer = setTimeout(() => {
        this.#waiting.delete(waiter);
        refuse();
        this.#advance();
      }, this.limits.waitMilliseconds);
      const start = () => {
        clearTimeout(timer);
        resolve();
      };
      const waiter = { memoryBytes, start };
      this.#waiting.add(waiter);
      this.#advance();
    });
  }

  #advance(): void {
    for (const waiter of this.#waiting) {
      const fits = this.#running === 0 || this.#memoryBytes + waiter.memoryBytes <= this.limits.memoryBytes;
      if (!fits || this.#running >= this.limits.workers) return;
      this.#waiting.delete(waiter);
      this.#running++;
      this.#memoryBytes += waiter.memoryBytes;
      waiter.start();
    }
  }
}
