import { parentPort, workerData } from 'node:worker_threads';
import Sqlite from 'better-sqlite3';

const sqlite = new Sqlite(workerData as string, { readonly: true });

parentPort?.on('message', ({ sql, parameters }: { sql: string; parameters: unknown[] }) => {
  try {
    parentPort?.postMessage({ rows: sqlite.prepare(sql).all(parameters) });
  } catch (error) {
    parentPort?.postMessage({ error: (error as Error).message });
  }
});
