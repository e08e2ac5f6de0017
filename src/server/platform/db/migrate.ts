import { readdir, rm } from 'node:fs/promises';
import { sql } from 'kysely';
import { StartupError } from '../errors.js';
import { type Migration, Schema } from './schema.js';
import type { Engine, Tx } from './types.js';

/** Every module in `folder` is a migration. They run in the order of their names. */
export async function loadMigrations(folder: URL): Promise<Migration[]> {
  const files = (await readdir(folder)).filter((file) => file.endsWith('.js')).sort();
  return Promise.all(
    files.map(async (file) => ({ name: file.slice(0, -3), up: (await import(new URL(file, folder).href)).up })),
  );
}

/** Applies what is missing, each in a transaction. An SQLite file that holds data is first copied to `snapshotPath`. */
export async function migrate(engine: Engine, migrations: Migration[], snapshotPath: string): Promise<void> {
  const applied = await listApplied(engine);
  const unknown = applied.find((name) => !migrations.some((migration) => migration.name === name));
  if (unknown) {
    throw new StartupError(
      `The database was written by a newer Holdfast (it has the migration ${unknown}). Upgrade, or restore a backup.`,
    );
  }
  const pending = migrations.filter((migration) => !applied.includes(migration.name));
  if (engine.dialect === 'sqlite' && applied.length > 0 && pending.length > 0) {
    await rm(snapshotPath, { force: true });
    await sql`vacuum into ${snapshotPath}`.execute(engine.kysely);
  }
  for (const migration of pending) {
    await engine.transact(async (tx) => {
      // Another node, or the CLI, may have got there first.
      if ((await lockAndList(engine, tx)).includes(migration.name)) return;
      await migration.up(new Schema(tx, engine.dialect));
      await sql`insert into migrations (name) values (${migration.name})`.execute(tx);
    });
  }
}

export const listApplied = (engine: Engine): Promise<string[]> => engine.transact((tx) => lockAndList(engine, tx));

async function lockAndList(engine: Engine, tx: Tx): Promise<string[]> {
  if (engine.dialect === 'postgres')
    await sql`select pg_advisory_xact_lock(hashtext('holdfast migrations'))`.execute(tx);
  await sql`create table if not exists migrations (name text primary key)`.execute(tx);
  return (await sql<{ name: string }>`select name from migrations`.execute(tx)).rows.map((row) => row.name);
}
