import type { CompiledQuery } from 'kysely';
import { startThread, type Thread } from '../threads.js';
import type { RawRows } from './reader-worker.js';
import { rowBuilder } from './sqlite-rows.js';
import { scanBatchSize } from './types.js';

const toRows = <Row>({ columns, values }: RawRows): Row[] => values.map(rowBuilder<Row>(columns));

/** Read-only SQLite connections on a thread of their own, started on first use. */
export class ReaderThread {
  #thread: Thread | undefined;
  #scans = 0;

  constructor(private readonly path: string) {}

  async all<Row>({ sql, parameters }: CompiledQuery<Row>): Promise<Row[]> {
    return toRows(await this.#run('all', { sql, parameters }));
  }

  async *scan<Row>({ sql, parameters }: CompiledQuery<Row>): AsyncIterable<Row[]> {
    const id = this.#scans++;
    let isOpen = true;
    try {
      for (let query: object | undefined = { sql, parameters }; isOpen; query = undefined) {
        const rows = toRows<Row>(await this.#run('scan', { id, query }));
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
    this.#thread ??= startThread(new URL('./reader-worker.js', import.meta.url), { workerData: this.path });
    return this.#thread.run(argument, { name });
  }
}
