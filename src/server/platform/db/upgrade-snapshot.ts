import { existsSync } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { sql } from 'kysely';
import { flushFolder } from '../durable-files.js';
import type { Engine, Tx } from './types.js';

/**
 * Notes whether an upgrade has migrations left. SQLite's `user_version` holds the flag: it commits with the
 * migration, goes back with the file when the snapshot is put in its place, and stays out of backups.
 */
export async function setUpgradeUnfinished(tx: Tx, isUnfinished: boolean): Promise<void> {
  await sql`pragma user_version = ${sql.lit(isUnfinished ? 1 : 0)}`.execute(tx);
}

/** Copies an SQLite database to `path`, unless it is half upgraded and the copy from before that is still there. */
export async function saveSnapshot({ kysely }: Engine, path: string): Promise<void> {
  const { rows } = await sql<{ user_version: number }>`pragma user_version`.execute(kysely);
  if (rows[0]?.user_version === 1 && existsSync(path)) return;
  const partial = `${path}.partial`;
  await rm(partial, { force: true });
  try {
    await sql`vacuum into ${partial}`.execute(kysely);
    await rename(partial, path);
  } finally {
    await rm(partial, { force: true });
  }
  await flushFolder(dirname(path));
}
