import { setTimeout as sleep } from 'node:timers/promises';
import type Sqlite from 'better-sqlite3';
import type { CompiledQuery, DatabaseConnection, Driver, QueryResult } from 'kysely';
import { LRUCache } from 'lru-cache';
import { DiskFullError, errorCode, UnavailableError } from '../errors.js';
import { columnsOf, type RowBuilder, rowBuilder } from './sqlite-rows.js';

const longestWait = 30_000;
/** For another connection's transaction. */
const lockTimeout = 10_000;

interface Prepared {
  statement: Sqlite.Statement;
  /** Absent for a statement that returns no rows. */
  toRow?: RowBuilder;
}

/**
 * Kysely's own SQLite driver prepares every statement anew and begins transactions without the write lock,
 * which fails when the CLI writes at the same moment. This one mends both.
 */
export class SqliteConnection implements Driver, DatabaseConnection {
  readonly #statements = new LRUCache<string, Prepared>({ max: 1000 });
  readonly #waiting: (() => void)[] = [];
  #busy = false;

  constructor(private readonly sqlite: Sqlite.Database) {}

  async init(): Promise<void> {}

  async acquireConnection(): Promise<DatabaseConnection> {
    if (this.#busy) await this.#waitForTurn();
    this.#busy = true;
    return this;
  }

  #waitForTurn(): Promise<void> {
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => {
        this.#waiting.splice(this.#waiting.indexOf(turn), 1);
        reject(new Error('Waited too long for SQLite. Does a transaction use the database instead of its own tx?'));
      }, longestWait);
      const turn = () => {
        clearTimeout(timer);
        resolve();
      };
      this.#waiting.push(turn);
    });
  }

  async releaseConnection(): Promise<void> {
    const next = this.#waiting.shift();
    if (next) next();
    else this.#busy = false;
  }

  /** While another process or thread writes, this one's reads go on. SQLite's own wait would hold the event loop. */
  async beginTransaction(): Promise<void> {
    for (const deadline = performance.now() + lockTimeout; ; ) {
      this.sqlite.exec('pragma busy_timeout = 0');
      try {
        return void this.run('begin immediate');
      } catch (error) {
        if (!errorCode((error as Error).cause)?.startsWith('SQLITE_BUSY') || performance.now() > deadline) throw error;
      } finally {
        this.sqlite.exec(`pragma busy_timeout = ${lockTimeout}`);
      }
      await this.releaseConnection();
      await sleep(1);
      await this.acquireConnection();
    }
  }

  async commitTransaction(): Promise<void> {
    this.run('commit');
  }

  async rollbackTransaction(): Promise<void> {
    // A full disk or an I/O error has already ended the transaction.
    if (this.sqlite.inTransaction) this.run('rollback');
  }

  async destroy(): Promise<void> {
    this.sqlite.close();
  }

  get isFree(): boolean {
    return !this.#busy;
  }

  /** Only for whoever holds the connection, or while it is free. */
  run(sql: string, parameters: unknown[] = []): unknown[] {
    return this.#execute(sql, parameters).rows;
  }

  async executeQuery<Row>({ sql, parameters }: CompiledQuery): Promise<QueryResult<Row>> {
    return this.#execute(sql, parameters);
  }

  streamQuery(): never {
    throw new Error('SQLite queries are paged, not streamed: a stream would hold the only connection.');
  }

  #prepare(sql: string): Prepared {
    const statement = this.sqlite.prepare(sql);
    // After a migration, `select *` may mean other columns than those remembered.
    if (/^\s*(alter|drop)\b/i.test(sql)) this.#statements.clear();
    const prepared = statement.reader
      ? { statement: statement.raw(), toRow: rowBuilder(columnsOf(statement)) }
      : { statement };
    this.#statements.set(sql, prepared);
    return prepared;
  }

  #execute<Row>(sql: string, parameters: readonly unknown[]): QueryResult<Row> {
    try {
      const { statement, toRow } = this.#statements.get(sql) ?? this.#prepare(sql);
      if (toRow) return { rows: (statement.all(parameters) as unknown[][]).map(toRow) as Row[] };
      return { rows: [], numAffectedRows: BigInt(statement.run(parameters).changes) };
    } catch (error) {
      const code = errorCode(error) ?? '';
      if (code === 'SQLITE_FULL') throw new DiskFullError(error);
      throw /^SQLITE_(BUSY|IOERR)/.test(code) ? new UnavailableError('database', error) : error;
    }
  }
}
