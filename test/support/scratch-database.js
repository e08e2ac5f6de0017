import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { sql } from 'kysely';
import { onTestFinished } from 'vitest';
import { loadMigrations } from '../../dist/server/platform/db/migrate.js';
import { openDatabase, openEngine } from '../../dist/server/platform/db/open.js';
import { createLogger } from '../../dist/server/platform/log.js';
import { postgresSettings } from './postgres.js';

/** An empty database for the running test, with no server. It is SQLite unless `postgresUrl` is given. */
export async function scratchDatabase(postgresUrl) {
  const dataDir = await mkdtemp(join(tmpdir(), 'holdfast-database-'));
  onTestFinished(() => rm(dataDir, { recursive: true }));
  const databaseUrl = postgresUrl && (await postgresSettings(postgresUrl)).HOLDFAST_DATABASE_URL;
  const log = createLogger('error');
  return {
    dataDir,
    databaseUrl,
    /** Opens and migrates it as a start does, then closes it. */
    async migrate(migrations) {
      await (await openDatabase({ dataDir, databaseUrl }, migrations, log)).close();
    },
    async sql(text) {
      const engine = await openEngine({ dataDir, databaseUrl }, log);
      const { rows } = await sql
        .raw(text)
        .execute(engine.kysely)
        .finally(() => engine.close());
      return rows;
    },
  };
}

export const realMigrations = await loadMigrations(new URL('../../dist/server/app/migrations/', import.meta.url));

/** A migration that runs some statements. */
export const migrationOf = (name, ...statements) => ({ name, up: (schema) => schema.run(...statements) });
