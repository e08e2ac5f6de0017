import Sqlite from 'better-sqlite3';
import { type CompiledQuery, Kysely, SqliteAdapter, SqliteIntrospector, SqliteQueryCompiler } from 'kysely';
import { errorCode, errorMessage, StartupError } from '../errors.js';
import { GroupCommitWaiters } from './group-commit-waiters.js';
import { fastPaths } from './prepared.js';
import { ReaderThread } from './reader-thread.js';
import { SqliteConnection } from './sqlite-connection.js';
import type { Engine, Tables, Tx } from './types.js';

interface Pending {
  work(tx: Tx): Promise<unknown>;
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

/** How long one group of transactions may hold the event loop before the rest wait for the next. */
const groupMilliseconds = 10;

export class SqliteEngine implements Engine {
  readonly dialect = 'sqlite';
  readonly kysely: Kysely<Tables>;
  readonly commitWaiters = new GroupCommitWaiters();
  readonly #sqlite: Sqlite.Database;
  readonly #connection: SqliteConnection;
  readonly #reader: ReaderThread;
  readonly #queue: Pending[] = [];
  #scheduled = false;

  constructor(readonly path: string) {
    this.#sqlite = open(path);
    this.#connection = new SqliteConnection(this.#sqlite);
    this.#reader = new ReaderThread(path);
    this.kysely = new Kysely({
      dialect: {
        createAdapter: () => new SqliteAdapter(),
        createDriver: () => this.#connection,
        createIntrospector: (db) => new SqliteIntrospector(db),
        createQueryCompiler: () => new SqliteQueryCompiler(),
      },
    });
    const connection = this.#connection;
    fastPaths.set(this.kysely, (sql, parameters) => (connection.isFree ? connection.run(sql, parameters) : undefined));
  }

  /** Transactions asked for in one turn of the event loop share a commit, and so one flush of the disk. */
  transact<Result>(work: (tx: Tx) => Promise<Result>): Promise<Result> {
    return new Promise((resolve, reject) => {
      this.#queue.push({ work, resolve, reject });
      this.#schedule();
    });
  }

  #schedule(): void {
    if (this.#scheduled || this.#queue.length === 0) return;
    this.#scheduled = true;
    setImmediate(async () => {
      await this.commitWaiters.arrival();
      await this.#commitGroup();
      this.#scheduled = false;
      this.#schedule();
    });
  }

  async #commitGroup(): Promise<void> {
    const group: Pending[] = [];
    const outcomes: (() => void)[] = [];
    try {
      await this.kysely.transaction().execute(async (tx) => {
        const deadline = performance.now() + groupMilliseconds;
        do {
          const pending = this.#queue.shift() as Pending;
          group.push(pending);
          outcomes.push(await this.#inSavepoint(tx, pending));
        } while (this.#queue.length > 0 && performance.now() < deadline);
      });
      for (const settle of outcomes) settle();
    } catch (error) {
      for (const pending of group.length > 0 ? group : this.#queue.splice(0)) pending.reject(error);
    }
  }

  async #inSavepoint(tx: Tx, pending: Pending): Promise<() => void> {
    this.#connection.run('savepoint work');
    fastPaths.set(tx, (sql, parameters) => this.#connection.run(sql, parameters));
    try {
      const result = await pending.work(tx);
      this.#connection.run('release work');
      return () => pending.resolve(result);
    } catch (error) {
      if (!this.#sqlite.inTransaction) throw error;
      this.#connection.run('rollback to work');
      this.#connection.run('release work');
      return () => pending.reject(error);
    } finally {
      fastPaths.delete(tx);
    }
  }

  report<Row>(query: CompiledQuery<Row>): Promise<Row[]> {
    return this.#reader.all(query);
  }

  scan<Row>(query: CompiledQuery<Row>): AsyncIterable<Row[]> {
    return this.#reader.scan(query);
  }

  async close(): Promise<void> {
    await this.#reader.close();
    while (this.#scheduled) await new Promise(setImmediate);
    this.#sqlite.close();
  }
}

function open(path: string): Sqlite.Database {
  const sqlite = openSqlite(path, { timeout: 10_000 });
  try {
    sqlite.pragma('journal_mode = WAL');
    // The driver's default may lose the last commits when the power fails.
    sqlite.pragma('synchronous = FULL');
    sqlite.pragma('foreign_keys = ON');
    // A checkpoint costs two more flushes, and pages that change often are copied once for each.
    sqlite.pragma('wal_autocheckpoint = 4000');
    // Savepoint journals would otherwise spill into temporary files.
    sqlite.pragma('temp_store = MEMORY');
    return sqlite;
  } catch (error) {
    throw cannotOpen(path, error);
  }
}

const cannotOpen = (path: string, error: unknown) =>
  new StartupError(`Cannot open the database ${path}: ${errorMessage(error)}`, { cause: error });

export function openSqlite(path: string, options: Sqlite.Options): Sqlite.Database {
  try {
    return new Sqlite(path, options);
  } catch (error) {
    if (errorCode(error)?.startsWith('SQLITE_')) throw cannotOpen(path, error);
    throw new StartupError(
      `The SQLite driver is not built for Node ${process.version}. Run \`npm rebuild better-sqlite3\`, with install scripts allowed.`,
      { cause: error },
    );
  }
}
