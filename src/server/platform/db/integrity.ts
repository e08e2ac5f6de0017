import { existsSync } from 'node:fs';
import { sql } from 'kysely';
import { errorCode, errorMessage } from '../errors.js';
import type { Logger } from '../log.js';
import { listTables } from './dump.js';
import { type DatabaseSettings, openEngine, sqlitePath } from './open.js';
import type { Engine, Tx } from './types.js';

const sqliteAdvice =
  'Stop the server and keep a copy of the data folder. Then restore the last backup into a new folder, or save what is left with the `.recover` command of sqlite3';
const postgresAdvice = 'Recover PostgreSQL from its own backups, or restore the last backup into a new database';

/** PostgreSQL's class XX is for damaged data and indexes. */
const isDamage = (error: unknown): boolean =>
  /^(SQLITE_CORRUPT|SQLITE_NOTADB|XX00[12])/.test(errorCode(error) ?? errorCode((error as Error).cause) ?? '');

async function firstFault(engine: Engine): Promise<string | undefined> {
  const { kysely } = engine;
  if (engine.dialect === 'sqlite') {
    const [row] = (await sql<{ integrity_check: string }>`pragma integrity_check(1)`.execute(kysely)).rows;
    return row?.integrity_check === 'ok' ? undefined : row?.integrity_check.replace(/^\*.*\n/, '');
  }
  // PostgreSQL has no check of its own without an extension, but it notices a bad page as it reads it.
  for (const table of await listTables(engine, kysely as Tx))
    await sql`select count(t::text) from ${sql.id(table)} t`.execute(kysely);
  return undefined;
}

/** Reads the whole database. If it is damaged, resolves with how and with what to do about it. */
export async function findDatabaseDamage(settings: DatabaseSettings, log: Logger): Promise<string | undefined> {
  if (!settings.databaseUrl && !existsSync(sqlitePath(settings.dataDir))) return undefined;
  const fault = await openEngine(settings, log)
    .then((engine) => firstFault(engine).finally(() => engine.close()))
    .catch((error) => (isDamage(error) ? errorMessage(error) : Promise.reject(error)));
  return fault && `The database is damaged (${fault}). ${settings.databaseUrl ? postgresAdvice : sqliteAdvice}.`;
}
