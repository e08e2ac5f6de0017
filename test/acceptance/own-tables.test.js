import { expect, inject, test } from 'vitest';
import { listOtherTables } from '../../dist/server/platform/db/dump.js';
import { openEngine } from '../../dist/server/platform/db/open.js';
import { realMigrations, scratchDatabase } from '../support/scratch-database.js';

test('backups take every table that a migration makes for their own, by its bytetext column', async () => {
  const database = await scratchDatabase(inject('postgresUrl'));
  await database.migrate(realMigrations);
  await database.sql('create table invoices (id integer)');
  const engine = await openEngine(database);
  expect(await listOtherTables(engine).finally(() => engine.close())).toEqual(['invoices']);
});
