import Sqlite from 'better-sqlite3';
import { workerData } from 'piscina';
import { columnsOf } from './sqlite-rows.js';
import { scanBatchSize } from './types.js';

interface Query {
  sql: string;
  parameters: unknown[];
}

/** Rows travel as lists of values, which take far less copying than objects. */
export interface RawRows {
  columns: string[];
  values: unknown[][];
}

const prepare = (connection: Sqlite.Database, sql: string) => connection.prepare<unknown[], unknown[]>(sql).raw();

function connect(): Sqlite.Database {
  const connection = new Sqlite(workerData as string, { readonly: true });
  // These queries read most pages once. This also bounds a sort, which goes on in a temporary file.
  connection.pragma('cache_size = -4096');
  return connection;
}

const sqlite = connect();

/** The driver's own error class loses its message on the way between threads. */
function withPlainError<Result>(work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    throw new Error((error as Error).message);
  }
}

export function all({ sql, parameters }: Query): RawRows {
  return withPlainError(() => {
    const statement = prepare(sqlite, sql);
    return { columns: columnsOf(statement), values: statement.all(parameters) };
  });
}

/** Each has a connection to itself, since any other query there would see the scan's snapshot. */
const scans = new Map<number, { connection: Sqlite.Database; columns: string[]; rows: Iterator<unknown[]> }>();
const spareConnections: Sqlite.Database[] = [];

/** The next batch of a scan, which begins if `query` is given. One that is not full is the last. */
export function scan({ id, query }: { id: number; query?: Query }): RawRows {
  return withPlainError(() => {
    if (query) {
      const connection = spareConnections.pop() ?? connect();
      const statement = prepare(connection, query.sql);
      scans.set(id, { connection, columns: columnsOf(statement), rows: statement.iterate(query.parameters) });
    }
    const open = scans.get(id);
    if (!open) throw new Error('The reading thread was restarted during a scan');
    const batch: unknown[][] = [];
    while (batch.length < scanBatchSize) {
      const { done, value } = open.rows.next();
      if (done) break;
      batch.push(value);
    }
    if (batch.length < scanBatchSize) endScan(id);
    return { columns: open.columns, values: batch };
  });
}

export function endScan(id: number): void {
  const ended = scans.get(id);
  if (!ended) return;
  scans.delete(id);
  ended.rows.return?.();
  ended.connection.pragma('shrink_memory');
  spareConnections.push(ended.connection);
}
