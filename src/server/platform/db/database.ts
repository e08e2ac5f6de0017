import { setImmediate } from 'node:timers/promises';
import { type Compilable, sql } from 'kysely';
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

  constructor(private readonly engine: Engine) {
    this.dialect = engine.dialect;
    this.read = engine.kysely;
  }

  /**
   * Runs `work` in a transaction and resolves once that is on disk. It must touch nothing but `tx`:
   * SQLite has one writer, and PostgreSQL runs it again after a deadlock.
   */
  async write<Result>(work: (tx: Tx) => Promise<Result>): Promise<Result> {
    let callbacks: (() => void)[] = [];
    const result = await this.engine.transact((tx) => {
      callbacks = [];
      commitCallbacks.set(tx, callbacks);
      return work(tx);
    });
    this.generation++;
    for (const callback of callbacks) callback();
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

  /** Throws if the database only reads, as a standby does. It locks no row. */
  async requireWritable(): Promise<void> {
    if (this.dialect === 'postgres') await sql`select from install where false for update`.execute(this.engine.kysely);
  }

  close(): Promise<void> {
    return this.engine.close();
  }
}
