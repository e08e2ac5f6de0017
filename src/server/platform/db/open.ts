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

export const snapshotPath = (dataDir: string): string => join(dataDir, 'before-migration.db');

/** A connection of its own, with the schema as it is. */
export async function openEngine({ databaseUrl, dataDir }: DatabaseSettings, log: Logger): Promise<Engine> {
  return databaseUrl
    ? new (await import('./postgres.js')).PostgresEngine(databaseUrl, log)
    : new (await import('./sqlite.js')).SqliteEngine(join(dataDir, 'holdfast.db'));
}

export async function openDatabase(
  settings: DatabaseSettings,
  migrations: Migration[],
  log: Logger,
): Promise<Database> {
  const engine = await openEngine(settings, log);
  try {
    await migrate(engine, migrations, snapshotPath(settings.dataDir));
  } catch (error) {
    await engine.close();
    if (error instanceof StartupError) throw error;
    const cause = errorMessage(error instanceof UnavailableError ? error.cause : error);
    throw new StartupError(`Cannot ${settings.databaseUrl ? 'use HOLDFAST_DATABASE_URL' : 'migrate'}: ${cause}`);
  }
  return new Database(engine);
}
