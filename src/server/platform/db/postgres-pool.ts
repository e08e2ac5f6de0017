import type { PostgresPool, PostgresPoolClient } from 'kysely';
import pg from 'pg';
import { errorCode, UnavailableError } from '../errors.js';

const readOnly = '25006';
/** Lost connections, exhausted resources, shutdowns, a database that only reads, and the three timeouts. */
const outageCodes = /^(08|53|57P|25006|57014|55P03|25P03)/;

const untrustedCertificate = /^(UNABLE_TO_(VERIFY|GET)|SELF_SIGNED|DEPTH_ZERO|ERR_TLS_CERT_ALTNAME)/;
const certificateAdvice =
  "Unlike psql, Holdfast checks the server's certificate under sslmode=require. Add sslrootcert=/path/to/ca.pem to the URL, or uselibpqcompat=true to encrypt without that check";

/**
 * PgBouncer refuses these when a connection opens, so each transaction sets them. A frozen node's transaction ends
 * before those that wait for its locks give up.
 */
const limitsFor = (timeout: number): string =>
  [
    `set local statement_timeout = ${timeout}`,
    `set local lock_timeout = ${Math.round(timeout * 0.9)}`,
    `set local idle_in_transaction_session_timeout = ${Math.round(timeout * 0.6)}`,
  ].join('; ');

function cannotConnect(error: Error): never {
  const isUntrusted = untrustedCertificate.test(errorCode(error) ?? '');
  throw new UnavailableError('database', isUntrusted ? new Error(`${error.message}. ${certificateAdvice}`) : error);
}

/**
 * The pool as Kysely uses it. It tells a database that is away from a query that is wrong, so that the first can be
 * answered with 503, and with a `timeout` in milliseconds it lets no statement hang.
 */
export class GuardedPool implements PostgresPool {
  /** Rises when a connection proves to lead to a server that no longer serves, as after a failover. */
  #era = 0;
  readonly #eraOf = new WeakMap<pg.PoolClient, number>();

  constructor(
    private readonly pool: pg.Pool,
    private readonly timeout: number | undefined,
  ) {
    pool.on('connect', (client) => this.#eraOf.set(client, this.#era));
  }

  end(): Promise<void> {
    return this.pool.end();
  }

  async connect(): Promise<PostgresPoolClient> {
    for (;;) {
      const client = await this.pool.connect().catch(cannotConnect);
      if (this.#eraOf.get(client) === this.#era) return this.#guard(client);
      client.release(true);
    }
  }

  #guard(client: pg.PoolClient): PostgresPoolClient {
    let broken: UnavailableError | undefined;
    const query = async (text: string, values: unknown[]) => {
      // Otherwise the rollback would wait out the timeout once more.
      if (broken) throw broken;
      try {
        return await this.#send(client, text, values);
      } catch (error) {
        const code = error instanceof pg.DatabaseError ? (error.code ?? '') : undefined;
        if (code !== undefined && !outageCodes.test(code)) throw error;
        const outage = new UnavailableError('database', error);
        if (code === undefined || code === readOnly) {
          broken = outage;
          if (this.#eraOf.get(client) === this.#era) this.#era++;
        }
        throw outage;
      }
    };
    return { query, release: () => client.release(broken !== undefined) } as unknown as PostgresPoolClient;
  }

  async #send(client: pg.PoolClient, text: string, values: unknown[]): Promise<unknown> {
    const { timeout } = this;
    if (timeout === undefined) return client.query(text, values);
    // The server's own limit comes first, and names the cause. This one is for a server that has gone silent.
    const limit = { query_timeout: Math.round(timeout * 1.1) };
    if (text !== 'begin') return client.query({ text, values, ...limit });
    await client.query({ text: `begin; ${limitsFor(timeout)}`, ...limit });
    return { command: 'BEGIN', rows: [] };
  }
}
