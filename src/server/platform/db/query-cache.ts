import { LRUCache } from 'lru-cache';
import type { Database } from './database.js';

const lifeMilliseconds = 1000;

interface Entry<Value> {
  generation: number;
  expiresAt: number;
  value: Value | Promise<Value>;
}

/**
 * Remembers what a query found for one second from the query's start, or until this process commits
 * anything. So a change shows here at once and on other nodes within a second, with no messaging.
 */
export class QueryCache<Value> {
  readonly #entries: LRUCache<string, Entry<Value>>;

  constructor(
    private readonly db: Database,
    private readonly load: (key: string) => Promise<Value>,
    max = 5000,
  ) {
    this.#entries = new LRUCache({ max });
  }

  /** Returns the value itself when it is at hand, so that hot paths need not wait for a promise. */
  get(key: string): Value | Promise<Value> {
    const now = performance.now();
    const known = this.#entries.get(key);
    if (known && known.generation === this.db.generation && known.expiresAt > now) return known.value;
    // Stamped before the query runs: a commit that lands meanwhile makes the answer stale on arrival.
    const { generation } = this.db;
    const loading = this.load(key);
    const entry: Entry<Value> = { generation, expiresAt: now + lifeMilliseconds, value: loading };
    this.#entries.set(key, entry);
    loading.then(
      (value) => {
        entry.value = value;
      },
      () => {
        entry.expiresAt = 0;
      },
    );
    return loading;
  }
}
