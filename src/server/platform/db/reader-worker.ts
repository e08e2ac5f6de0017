import Sqlite from 'better-sqlite3';
import { workerData } from 'piscina';

const sqlite = new Sqlite(workerData as string, { readonly: true });

export default function all({ sql, parameters }: { sql: string; parameters: unknown[] }): unknown[] {
  try {
    return sqlite.prepare(sql).all(parameters);
  } catch (error) {
    // The driver's own error class loses its message on the way between threads.
    throw new Error((error as Error).message);
  }
}
