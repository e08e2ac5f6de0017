import { Worker } from 'node:worker_threads';
import type { CompiledQuery } from 'kysely';

type Reply = { rows: unknown[] } | { error: string };

/** A read-only SQLite connection on a thread of its own, started on first use. */
export class ReaderThread {
  #worker: Worker | undefined;
  /** The thread answers in the order that it was asked. */
  readonly #waiting: ((reply: Reply) => void)[] = [];

  constructor(private readonly path: string) {}

  all<Row>({ sql, parameters }: CompiledQuery<Row>): Promise<Row[]> {
    return new Promise((resolve, reject) => {
      this.#worker ??= this.#start();
      this.#worker.postMessage({ sql, parameters });
      this.#waiting.push((reply) => ('rows' in reply ? resolve(reply.rows as Row[]) : reject(new Error(reply.error))));
    });
  }

  #start(): Worker {
    const worker = new Worker(new URL('./reader-worker.js', import.meta.url), { workerData: this.path });
    let cause = 'it was closed';
    worker.on('message', (reply: Reply) => this.#waiting.shift()?.(reply));
    worker.on('error', (error) => {
      cause = error.message;
    });
    worker.on('exit', () => {
      this.#worker = undefined;
      for (const settle of this.#waiting.splice(0)) settle({ error: `The reader thread ended: ${cause}` });
    });
    return worker;
  }

  async close(): Promise<void> {
    await this.#worker?.terminate();
  }
}
