import { setImmediate } from 'node:timers/promises';
import { type Compilable, sql } from 'kysely';
import { KeyedSemaphore } from './keyed-semaphore.js';
import type { Dialect, Engine, Reader, Tx } from './types.js';

const commitCallbacks = new WeakMap<Tx, (() => void)[]>();

/** Runs `callback` once the transaction is durable, and never if it is undone. */
export function afterCommit(tx: Tx, callback: () => void): void {
  commitCallbacks.get(tx)?.push(callback);
}

export class Database {
  readonly dialect: Dialect;
  /** For reads outside a transaction. Inside one, read through its `tx`. */
  readonly read: Reader;
  /** Rises with each commit of this process, so that a cache can tell that it may be stale. */
  generation = 0;
  /** Awaited after each commit, before its `write` resolves. It must not throw. */
  beforeAcknowledging: (() => Promise<void>) | undefined;
  readonly #scans = new KeyedSemaphore(2);

  constructor(private readonly engine: Engine) {
    this.dialect = engine.dialect;
    this.read = engine.kysely;
  }

  /**
   * Runs `work` in a transaction and resolves once that is on disk. It must touch nothing but `tx`:
   * SQLite has one writer, and PostgreSQL may run it again. `lock` is as for `queueFor`, where it is known ahead.
   */
  async write<Result>(work: (tx: Tx) => Promise<Result>, lock?: string): Promise<Result> {
    let callbacks: (() => void)[] = [];
    const result = await this.engine.transact((tx) => {
      callbacks = [];
      commitCallbacks.set(tx, callbacks);
      return work(tx);
    }, lock);
    this.generation++;
    for (const callback of callbacks) callback();
    if (this.beforeAcknowledging) await this.beforeAcknowledging();
    return result;
  }

  /** Says that a write is moments away, so that it may share a commit. Call the result just before it. */
  expectWrite(): (() => void) | undefined {
    return this.engine.commitWaiters?.expect();
  }

  /** Repeats a bounded transaction while it returns true, letting other work in between. */
  async writeInSteps(step: (tx: Tx) => Promise<boolean>, signal?: AbortSignal): Promise<void> {
    while (await this.write(step)) await setImmediate(undefined, { signal });
  }

  /** For a read that may be slow or large: on SQLite it runs on another thread. */
  report<Row>(query: Compilable<Row>): Promise<Row[]> {
    return this.engine.report(query.compile());
  }

  /**
   * For a result of any length: its rows in batches, all as of one moment. Only two scans run at once, and each holds a
   * connection, so take the batches without waiting for a client, and begin no other scan meanwhile.
   */
  async *scan<Row>(query: Compilable<Row>): AsyncIterable<Row[]> {
    await this.#scans.take();
    try {
      yield* this.engine.scan(query.compile());
    } finally {
      this.#scans.release();
    }
  }

  /** Throws if the database only reads, as a standby does. It locks no row. */
  async requireWritable(): Promise<void> {
    if (this.dialect === 'postgres') await sql`select from install where false for update`.execute(this.engine.kysely);
  }

  close(): Promise<void> {
    return this.engine.close();
  }
}
