import type { CompiledQuery } from 'kysely';
import { startThread, type Thread } from '../threads.js';

/** A read-only SQLite connection on a thread of its own, started on first use. */
export class ReaderThread {
  #thread: Thread | undefined;

  constructor(private readonly path: string) {}

  all<Row>({ sql, parameters }: CompiledQuery<Row>): Promise<Row[]> {
    this.#thread ??= startThread(new URL('./reader-worker.js', import.meta.url), { workerData: this.path });
    return this.#thread.run({ sql, parameters });
  }

  async close(): Promise<void> {
    await this.#thread?.destroy();
  }
}
