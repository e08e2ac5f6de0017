import Sqlite from 'better-sqlite3';
import { workerData } from 'piscina';
import { scanBatchSize } from './types.js';

interface Query {
  sql: string;
  parameters: unknown[];
}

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

export const all = ({ sql, parameters }: Query): unknown[] => withPlainError(() => sqlite.prepare(sql).all(parameters));

/** Each has a connection to itself, since any other query there would see the scan's snapshot. */
const scans = new Map<number, { connection: Sqlite.Database; rows: Iterator<unknown> }>();
const spareConnections: Sqlite.Database[] = [];

/** The next batch of a scan, which begins if `query` is given. One that is not full is the last. */
export function scan({ id, query }: { id: number; query?: Query }): unknown[] {
  return withPlainError(() => {
    if (query) {
      const connection = spareConnections.pop() ?? connect();
      scans.set(id, { connection, rows: connection.prepare(query.sql).iterate(query.parameters) });
    }
    const rows = scans.get(id)?.rows;
    if (!rows) throw new Error('The reading thread was restarted during a scan');
    const batch: unknown[] = [];
    while (batch.length < scanBatchSize) {
      const { done, value } = rows.next();
      if (done) break;
      batch.push(value);
    }
    if (batch.length < scanBatchSize) endScan(id);
    return batch;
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
