import { KeyedSemaphore } from './keyed-semaphore.js';
import type { Tx } from './types.js';

/** One holds the lock, and the next waits at it so that no time is lost between them. */
const writersPerLock = 2;

class Attempt {
  /** Set when it found its lock's queue full, and must begin again from there. */
  mustQueueFor: string | undefined;

  constructor(
    private readonly queues: KeyedSemaphore,
    /** The lock for which it has a turn. */
    public lock: string | undefined,
  ) {}

  queueFor(lock: string): void {
    if (this.lock === undefined && this.queues.tryTake(lock)) this.lock = lock;
    else if (this.lock === undefined) this.mustQueueFor = lock;
    this.throwIfQueued();
  }

  throwIfQueued(): void {
    if (this.mustQueueFor !== undefined) throw new Error('The transaction begins again once it is its turn');
  }
}

const attempts = new WeakMap<Tx, Attempt>();

/**
 * Call it before taking a lock that many may want. If others of this process wait for that lock already, the
 * transaction is undone, waits without a connection, and runs again. On SQLite it does nothing.
 */
export const queueFor = (tx: Tx, lock: string): void => attempts.get(tx)?.queueFor(lock);

type Transact = <Result>(work: (tx: Tx) => Promise<Result>) => Promise<Result>;

/** Keeps PostgreSQL's writers from filling the pool while they wait for each other. */
export class WriterQueue {
  readonly #byLock: KeyedSemaphore;
  readonly #connections: KeyedSemaphore;

  constructor(
    private readonly transact: Transact,
    connections: number,
    timeout: number | undefined,
  ) {
    this.#byLock = new KeyedSemaphore(writersPerLock, timeout);
    this.#connections = new KeyedSemaphore(connections, timeout);
  }

  /** `lock` names the one that `work` will take, where that is known ahead. */
  async run<Result>(work: (tx: Tx) => Promise<Result>, lock?: string): Promise<Result> {
    if (lock !== undefined) await this.#byLock.take(lock);
    const attempt = new Attempt(this.#byLock, lock);
    try {
      return await this.#try(work, attempt);
    } catch (error) {
      if (attempt.mustQueueFor === undefined) throw error;
    } finally {
      if (attempt.lock !== undefined) this.#byLock.release(attempt.lock);
    }
    return this.run(work, attempt.mustQueueFor);
  }

  async #try<Result>(work: (tx: Tx) => Promise<Result>, attempt: Attempt): Promise<Result> {
    await this.#connections.take();
    try {
      return await this.transact(async (tx) => {
        attempts.set(tx, attempt);
        const result = await work(tx);
        // The work may have caught the error, but it has not taken its lock.
        attempt.throwIfQueued();
        return result;
      });
    } finally {
      this.#connections.release();
    }
  }
}
