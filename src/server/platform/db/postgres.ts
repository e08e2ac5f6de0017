import { hostname } from 'node:os';
import { type CompiledQuery, Kysely, PostgresDialect, type PostgresPool, type PostgresPoolClient } from 'kysely';
import pg from 'pg';
import { errorCode, UnavailableError } from '../errors.js';
import type { Logger } from '../log.js';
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

  constructor(url: string, log: Logger) {
    const pool = new pg.Pool({
      connectionString: url,
      application_name: `holdfast ${process.pid} ${hostname()}`,
      types,
      max: 10,
      connectionTimeoutMillis: 15_000,
      keepAlive: true,
    });
    pool.on('error', (error) => log.warn({ cause: error.message }, 'lost an idle database connection'));
    // A connection that breaks while in use also fails its query; unheard, the event would end the process.
    pool.on('connect', (client) => client.on('error', () => {}));
    this.kysely = new Kysely({ dialect: new PostgresDialect({ pool: withOutageErrors(pool) }) });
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

/** Tells a database that is away from a query that is wrong, so that the first can be answered with 503. */
function withOutageErrors(pool: pg.Pool): PostgresPool {
  const unavailable = (error: unknown): never => {
    throw new UnavailableError('database', error);
  };
  // Classes 08, 53 and 57P are lost connections, exhausted resources and shutdowns.
  const classify = (error: unknown): never => {
    if (error instanceof pg.DatabaseError && !/^(08|53|57P)/.test(error.code ?? '')) throw error;
    return unavailable(error);
  };
  return {
    end: () => pool.end(),
    async connect() {
      const client = await pool.connect().catch(unavailable);
      return {
        query: (sql: string, parameters: unknown[]) => client.query(sql, parameters).catch(classify),
        release: () => client.release(),
      } as unknown as PostgresPoolClient;
    },
  };
}
