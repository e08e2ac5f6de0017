import type { CompiledQuery, Kysely, Transaction } from 'kysely';
import type { GroupCommitWaiters } from './group-commit-waiters.js';

/** Each part adds its own tables to this, in its `tables.ts`. */
export interface Tables {
  install: { name: string; value: string };
}

/** Booleans are 0 and 1, instants are milliseconds since the epoch, and JSON is text, on both databases. */
export type Flag = 0 | 1;
export const toFlag = (value: boolean): Flag => (value ? 1 : 0);

export type Dialect = 'sqlite' | 'postgres';
export type Tx = Transaction<Tables>;
/** The database or a transaction, for reading. */
export type Reader = Pick<
  Kysely<Tables>,
  'selectFrom' | 'selectNoFrom' | 'with' | 'executeQuery' | 'getExecutor' | 'fn'
>;

export const scanBatchSize = 250;

/** What differs between SQLite and PostgreSQL. */
export interface Engine {
  readonly dialect: Dialect;
  readonly kysely: Kysely<Tables>;
  /** Where transactions share commits. */
  readonly commitWaiters?: GroupCommitWaiters;
  /** Resolves once the work is durable. It may call `work` again, after a deadlock or a wait in a lock's queue. */
  transact<Result>(work: (tx: Tx) => Promise<Result>, lock?: string): Promise<Result>;
  report<Row>(query: CompiledQuery<Row>): Promise<Row[]>;
  scan<Row>(query: CompiledQuery<Row>): AsyncIterable<Row[]>;
  close(): Promise<void>;
}
