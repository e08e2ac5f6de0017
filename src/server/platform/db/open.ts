import { join } from 'node:path';
import { second } from '../clock.js';
import { errorMessage, StartupError, UnavailableError } from '../errors.js';
import type { Logger } from '../log.js';
import { Database } from './database.js';
import { migrate } from './migrate.js';
import type { Migration } from './schema.js';
import type { Engine } from './types.js';

export interface DatabaseSettings {
  databaseUrl?: string | undefined;
  databaseTimeoutSeconds?: number;
  /** The size of the pool, if not the usual one. */
  databaseConnections?: number;
  dataDir: string;
}

export const sqlitePath = (dataDir: string): string => join(dataDir, 'holdfast.db');
export const snapshotPath = (dataDir: string): string => join(dataDir, 'before-migration.db');

/** A connection of its own, with the schema as it is and no limit on how long a statement takes. */
export async function openEngine({ databaseUrl, dataDir }: DatabaseSettings, log: Logger): Promise<Engine> {
  return databaseUrl
    ? new (await import('./postgres.js')).PostgresEngine(databaseUrl, log)
    : new (await import('./sqlite.js')).SqliteEngine(sqlitePath(dataDir));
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
  const { databaseUrl, databaseTimeoutSeconds, databaseConnections } = settings;
  if (!databaseUrl || !databaseTimeoutSeconds) return new Database(engine);
  await engine.close();
  const { PostgresEngine } = await import('./postgres.js');
  return new Database(new PostgresEngine(databaseUrl, log, databaseTimeoutSeconds * second, databaseConnections));
}
