import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { bundleServer, importServerParts } from './bundle-server.js';
import { findProgram, root } from './find-program.js';
import { createTemplate, startPostgres } from './postgres.js';

async function migrate(databaseUrl) {
  const { createLogger, loadMigrations, openDatabase } = await importServerParts(await bundleServer());
  const migrations = await loadMigrations(pathToFileURL(join(root, 'dist/server/app/migrations/')));
  const database = await openDatabase({ databaseUrl, dataDir: '' }, migrations, createLogger('error'));
  await database.close();
}

export default async function setup(project) {
  if (!findProgram('initdb')) return undefined;
  const postgres = await startPostgres();
  try {
    await createTemplate(postgres.url, migrate);
  } catch (error) {
    await postgres.stop();
    throw error;
  }
  project.provide('postgresUrl', postgres.url);
  return postgres.stop;
}
