import { hostname } from 'node:os';
import { type CompiledQuery, Kysely, PostgresDialect } from 'kysely';
import pg from 'pg';
import { errorCode } from '../errors.js';
import type { Logger } from '../log.js';
import { GuardedPool } from './postgres-pool.js';
import type { Engine, Tables, Tx } from './types.js';

const deadlock = '40P01';
const attempts = 5;

// Sizes and instants are 64-bit in the database and well inside 2^53.
const types = new pg.TypeOverrides();
types.setTypeParser(pg.types.builtins.INT8, Number);
types.setTypeParser(pg.types.builtins.NUMERIC, Number);

export class PostgresEngine implements Engine {
  readonly dialect = 'postgres';
  readonly kysely: Kysely<Tables>;

  /** `timeout` bounds each statement, in milliseconds. Backups and migrations do without. */
  constructor(url: string, log: Logger, timeout?: number) {
    const pool = new pg.Pool({
      connectionString: url,
      application_name: `holdfast ${process.pid} ${hostname()}`,
      types,
      max: 10,
      connectionTimeoutMillis: Math.min(15_000, timeout ?? 15_000),
      keepAlive: true,
    });
    pool.on('error', (error) => log.warn({ cause: error.message }, 'lost an idle database connection'));
    // A connection that breaks while in use also fails its query; unheard, the event would end the process.
    pool.on('connect', (client) => client.on('error', () => {}));
    this.kysely = new Kysely({ dialect: new PostgresDialect({ pool: new GuardedPool(pool, timeout) }) });
  }

  async transact<Result>(work: (tx: Tx) => Promise<Result>): Promise<Result> {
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

  close(): Promise<void> {
    return this.kysely.destroy();
  }
}
