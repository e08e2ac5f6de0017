import { type Clock, hour, minute, second } from '../clock.js';
import { type Database, insertRow } from '../db/index.js';
import { newId } from '../ids.js';

/** How long a blob that is being written, or that nothing has named yet, is safe from the collector. */
export const stagingTtl = hour;
/** From this many new blobs within a second, ids are recorded ahead. */
const busyRate = 25;
const batchSize = 64;

/**
 * Gives out ids that the database has recorded: only those are ever deleted, so the row comes before the bytes.
 * A commit for each would double the flushes of a stream of small uploads, so a busy server records them in batches.
 */
export class BlobIds {
  #spare: { id: string; recordedAt: number }[] = [];
  #isRefilling = false;
  #takenLately = 0;
  #review: NodeJS.Timeout | undefined;

  constructor(
    private readonly db: Database,
    private readonly clock: Clock,
  ) {}

  async take(wrappedKey: string | null): Promise<string> {
    if (wrappedKey === null) {
      this.#review ??= setTimeout(() => this.#endSecond(), second).unref();
      if (++this.#takenLately > busyRate && this.#spare.length < batchSize / 2) void this.#refill();
      const spare = this.#spare.shift();
      if (spare && this.clock.now() - spare.recordedAt < minute) return spare.id;
    }
    const id = newId();
    await this.#record([id], wrappedKey);
    return id;
  }

  #record(ids: string[], wrapped_key: string | null): Promise<void> {
    const now = this.clock.now();
    const row = { size: 0, sha256: '', md5: '', wrapped_key, keep_until: now + stagingTtl, created_at: now };
    return this.db.write(async (tx) => {
      for (const id of ids) await insertRow(tx, 'blobs', { id, state: 'writing', ...row });
    });
  }

  async #refill(): Promise<void> {
    if (this.#isRefilling) return;
    this.#isRefilling = true;
    // A shared ending puts the batch in one folder of a disk store, where its files share that folder's flushes.
    const ending = newId().slice(-2);
    const recordedAt = this.clock.now();
    const ids = Array.from({ length: batchSize }, () => newId().slice(0, -2) + ending);
    // If this fails, each upload records its own id, and so learns the cause.
    await this.#record(ids, null).then(
      () => this.#spare.push(...ids.map((id) => ({ id, recordedAt }))),
      () => {},
    );
    this.#isRefilling = false;
  }

  /** Once the rush is over, the spare rows go. Any that a stop leaves are the collector's. */
  #endSecond(): void {
    const wasBusy = this.#takenLately > busyRate;
    this.#takenLately = wasBusy ? busyRate : 0;
    // A batch that is still being recorded would otherwise arrive with nobody left to remove it.
    this.#review = wasBusy || this.#isRefilling ? this.#review?.refresh() : undefined;
    const ids = wasBusy ? [] : this.#spare.splice(0).map(({ id }) => id);
    if (ids.length > 0) this.db.write((tx) => tx.deleteFrom('blobs').where('id', 'in', ids).execute()).catch(() => {});
  }
}
