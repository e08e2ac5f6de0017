import type { CompiledQuery } from 'kysely';
import { startThread, type Thread } from '../threads.js';
import { scanBatchSize } from './types.js';

/** Read-only SQLite connections on a thread of their own, started on first use. */
export class ReaderThread {
  #thread: Thread | undefined;
  #scans = 0;

  constructor(private readonly path: string) {}

  all<Row>({ sql, parameters }: CompiledQuery<Row>): Promise<Row[]> {
    return this.#run('all', { sql, parameters });
  }

  async *scan<Row>({ sql, parameters }: CompiledQuery<Row>): AsyncIterable<Row[]> {
    const id = this.#scans++;
    let isOpen = true;
    try {
      for (let query: object | undefined = { sql, parameters }; isOpen; query = undefined) {
        const rows: Row[] = await this.#run('scan', { id, query });
        isOpen = rows.length === scanBatchSize;
        yield rows;
      }
    } finally {
      if (isOpen) await this.#run('endScan', id);
    }
  }

  async close(): Promise<void> {
    await this.#thread?.destroy();
  }

  #run<Result>(name: string, argument: unknown): Promise<Result> {
    this.#thread ??= startThread(new URL('./reader-worker.js', import.meta.url), {
      workerData: this.path,
      // A batch is garbage once it is sent, and V8 would let tens of mebibytes of them pile up.
      resourceLimits: { maxYoungGenerationSizeMb: 6 },
    });
    return this.#thread.run(argument, { name });
  }
}
