import { readdir } from 'node:fs/promises';
import { sql } from 'kysely';
import { errorMessage, StartupError, UnavailableError } from '../errors.js';
import { lockFile } from '../file-lock.js';
import { transactWithoutCascades } from './rebuild-table.js';
import { type Migration, Schema } from './schema.js';
import type { Engine, Tx } from './types.js';
import { saveSnapshot, setUpgradeUnfinished } from './upgrade-snapshot.js';

/** Every module in `folder` is a migration. They run in the order of their names. */
export async function loadMigrations(folder: URL): Promise<Migration[]> {
  const files = (await readdir(folder)).filter((file) => file.endsWith('.js')).sort();
  return Promise.all(
    files.map(async (file) => ({ ...(await import(new URL(file, folder).href)), name: file.slice(0, -3) })),
  );
}

/** Applies what is missing, each in a transaction. An SQLite file that holds data is first copied to `snapshotPath`. */
export async function migrate(engine: Engine, migrations: Migration[], snapshotPath: string): Promise<void> {
  const pending = await listPending(engine, migrations);
  if (pending.length === 0) return;
  if (engine.dialect !== 'sqlite' || pending.length === migrations.length) return applyAll(engine, pending);

  // Without the lock, a second process could replace the snapshot with a copy of this one's half-done work.
  const release = await lockFile(
    `${snapshotPath}.lock`,
    'Another Holdfast process is upgrading this database. Try again when it has finished.',
  );
  try {
    if ((await listPending(engine, migrations)).length === 0) return;
    await saveSnapshot(engine, snapshotPath);
    await applyAll(engine, pending);
  } finally {
    release();
  }
}

async function listPending(engine: Engine, migrations: Migration[]): Promise<Migration[]> {
  const applied = await listApplied(engine);
  const unknown = applied.find((name) => !migrations.some((migration) => migration.name === name));
  if (unknown) {
    throw new StartupError(
      `The database was written by a newer Holdfast (it has the migration ${unknown}). Upgrade, or restore a backup.`,
    );
  }
  return migrations.filter((migration) => !applied.includes(migration.name));
}

async function applyAll(engine: Engine, pending: Migration[]): Promise<void> {
  const isSqlite = engine.dialect === 'sqlite';
  for (const migration of pending) {
    const apply = async (tx: Tx) => {
      // Another node, or the CLI, may have got there first.
      if ((await lockAndList(engine, tx)).includes(migration.name)) return;
      await migration.up(new Schema(tx, engine.dialect));
      await sql`insert into migrations (name) values (${migration.name})`.execute(tx);
      if (isSqlite) await setUpgradeUnfinished(tx, migration !== pending.at(-1));
    };
    try {
      await (isSqlite && migration.rebuildsTables ? transactWithoutCascades(engine, apply) : engine.transact(apply));
    } catch (error) {
      const cause = errorMessage(error instanceof UnavailableError ? error.cause : error);
      throw new StartupError(`The migration ${migration.name} failed: ${cause}`, { cause: error });
    }
  }
}

export const listApplied = (engine: Engine): Promise<string[]> => engine.transact((tx) => lockAndList(engine, tx));

async function lockAndList(engine: Engine, tx: Tx): Promise<string[]> {
  if (engine.dialect === 'postgres')
    await sql`select pg_advisory_xact_lock(hashtext('holdfast migrations'))`.execute(tx);
  await sql`create table if not exists migrations (name text primary key)`.execute(tx);
  return (await sql<{ name: string }>`select name from migrations`.execute(tx)).rows.map((row) => row.name);
}
