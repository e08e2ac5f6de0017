import { perServer, type Services } from '../../feature.js';
import { addUsage, type CounterKey, readUsage } from './usage-counters.js';

/** One workspace's count for one period. Check `total` and add to `unwritten` without waiting in between. */
class Tally {
  stored = 0;
  unwritten = 0;
  /** Whether anyone has asked for it since the last flush. */
  isInUse = true;
  readonly loaded: Promise<Tally>;

  constructor(
    readonly key: CounterKey,
    stored: Promise<number>,
  ) {
    this.loaded = stored.then((amount) => Object.assign(this, { stored: amount }));
  }

  get total(): number {
    return this.stored + this.unwritten;
  }
}

/** Counts API requests in memory and writes them every few seconds, so that a read need not wait for the disk. */
class OperationMeter {
  readonly #tallies = new Map<string, Tally>();

  constructor(private readonly services: Services) {}

  async tally(key: CounterKey): Promise<Tally> {
    const name = `${key.workspace_id} ${key.resource} ${key.period_start}`;
    const tally = this.#tallies.get(name) ?? new Tally(key, readUsage(this.services.db.read, key));
    this.#tallies.set(name, tally);
    try {
      await tally.loaded;
    } catch (error) {
      this.#tallies.delete(name);
      throw error;
    }
    // A flush may have dropped it during a slow load.
    if (this.#tallies.get(name) !== tally) return this.tally(key);
    tally.isInUse = true;
    return tally;
  }

  async flush(): Promise<void> {
    const writes = [...this.#tallies].map(async ([name, tally]) => {
      if (tally.unwritten !== 0) return this.#write(tally);
      if (!tally.isInUse) this.#tallies.delete(name);
      tally.isInUse = false;
    });
    const failure = (await Promise.allSettled(writes)).find((outcome) => outcome.status === 'rejected');
    if (failure) throw failure.reason;
  }

  async #write(tally: Tally): Promise<void> {
    const { key, unwritten } = tally;
    // The new total also brings in what other nodes have counted.
    tally.stored = await this.services.db.write(async (tx) => {
      const exists = await tx
        .selectFrom('workspaces')
        .select('id')
        .where('id', '=', key.workspace_id)
        .executeTakeFirst();
      return exists ? addUsage(tx, key, unwritten) : 0;
    });
    tally.unwritten -= unwritten;
  }
}

export const operationMeter = perServer((services) => new OperationMeter(services));
