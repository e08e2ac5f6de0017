import { join } from 'node:path';
import { errorMessage, StartupError, UnavailableError } from '../errors.js';
import type { Logger } from '../log.js';
import { Database } from './database.js';
import { migrate } from './migrate.js';
import type { Migration } from './schema.js';
import type { Engine } from './types.js';

export interface DatabaseSettings {
  databaseUrl?: string | undefined;
  dataDir: string;
}

export const sqlitePath = (dataDir: string): string => join(dataDir, 'holdfast.db');

export async function openDatabase(
  settings: DatabaseSettings,
  migrations: Migration[],
  log: Logger,
): Promise<Database> {
  const engine: Engine = settings.databaseUrl
    ? new (await import('./postgres.js')).PostgresEngine(settings.databaseUrl, log)
    : new (await import('./sqlite.js')).SqliteEngine(sqlitePath(settings.dataDir));
  try {
    await migrate(engine, migrations, join(settings.dataDir, 'before-migration.db'));
  } catch (error) {
    await engine.close();
    if (error instanceof StartupError) throw error;
    const cause = errorMessage(error instanceof UnavailableError ? error.cause : error);
    throw new StartupError(`Cannot ${settings.databaseUrl ? 'use HOLDFAST_DATABASE_URL' : 'migrate'}: ${cause}`);
  }
  return new Database(engine);
}
