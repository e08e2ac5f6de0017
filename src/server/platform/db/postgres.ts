import { hostname } from 'node:os';
import { type CompiledQuery, Kysely, PostgresDialect } from 'kysely';
import pg from 'pg';
import { errorCode } from '../errors.js';
import type { Logger } from '../log.js';
import { GuardedPool } from './postgres-pool.js';
import { type Engine, scanBatchSize, type Tables, type Tx } from './types.js';
import { WriterQueue } from './writer-queue.js';

const deadlock = '40P01';
const attempts = 5;
/** The share of the connections that writers may have. The rest are kept for reads. */
const writersShare = 0.6;

// Sizes and instants are 64-bit in the database and well inside 2^53.
const types = new pg.TypeOverrides();
types.setTypeParser(pg.types.builtins.INT8, Number);
types.setTypeParser(pg.types.builtins.NUMERIC, Number);

export class PostgresEngine implements Engine {
  readonly dialect = 'postgres';
  readonly kysely: Kysely<Tables>;
  readonly #pool: GuardedPool;
  readonly #writers: WriterQueue;

  /** `timeout` bounds each statement, in milliseconds. Backups and migrations do without. */
  constructor(url: string, log: Logger, timeout?: number, connections = 10) {
    const pool = new pg.Pool({
      connectionString: url,
      application_name: `holdfast ${process.pid} ${hostname()}`,
      types,
      max: connections,
      connectionTimeoutMillis: Math.min(15_000, timeout ?? 15_000),
      keepAlive: true,
    });
    pool.on('error', (error) => log.warn({ cause: error.message }, 'lost an idle database connection'));
    // A connection that breaks while in use also fails its query; unheard, the event would end the process.
    pool.on('connect', (client) => client.on('error', () => {}));
    this.#pool = new GuardedPool(pool, timeout);
    this.kysely = new Kysely({ dialect: new PostgresDialect({ pool: this.#pool }) });
    this.#writers = new WriterQueue(
      (work) => this.#pastDeadlocks(work),
      Math.floor(connections * writersShare),
      timeout,
    );
  }

  transact<Result>(work: (tx: Tx) => Promise<Result>, lock?: string): Promise<Result> {
    return this.#writers.run(work, lock);
  }

  async #pastDeadlocks<Result>(work: (tx: Tx) => Promise<Result>): Promise<Result> {
    for (let attempt = 1; ; attempt++) {
      try {
        return await this.kysely.transaction().execute(work);
      } catch (error) {
        if (errorCode(error) !== deadlock || attempt === attempts) throw error;
      }
    }
  }

  async report<Row>(query: CompiledQuery<Row>): Promise<Row[]> {
    return (await this.kysely.executeQuery(query)).rows;
  }

  async *scan<Row>({ sql, parameters }: CompiledQuery<Row>): AsyncIterable<Row[]> {
    const client = await this.#pool.connect();
    const run = async (text: string, values: readonly unknown[] = []) => (await client.query<Row>(text, values)).rows;
    try {
      await run('begin');
      await run(`declare scan no scroll cursor for ${sql}`, parameters);
      for (let isOpen = true; isOpen; ) {
        const rows = await run(`fetch ${scanBatchSize} from scan`);
        isOpen = rows.length === scanBatchSize;
        yield rows;
      }
    } finally {
      await run('rollback').catch(() => {});
      client.release();
    }
  }

  close(): Promise<void> {
    return this.kysely.destroy();
  }
}
