import { errorCode, StartupError } from './errors.js';

/**
 * Takes a lock that the system drops when the process ends, however it ends, and returns the way to release it.
 * Node has no `flock`, but SQLite's file locks behave so everywhere.
 */
export async function lockFile(path: string, refusal: string): Promise<() => void> {
  const { openSqlite } = await import('./db/sqlite.js');
  const holder = openSqlite(path, { timeout: 0 });
  try {
    holder.exec('pragma journal_mode = memory; begin exclusive');
  } catch (error) {
    holder.close();
    throw errorCode(error) === 'SQLITE_BUSY' ? new StartupError(refusal) : error;
  }
  return () => void holder.close();
}
