import { copyFile, readdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, test } from 'vitest';
import { lockFile } from '../../dist/server/platform/file-lock.js';
import { migrationOf, scratchDatabase } from '../support/scratch-database.js';

const old = migrationOf('0001-old', 'create table notes (body text)', "insert into notes values ('original')");
const good = migrationOf('0002-good', "update notes set body = 'upgraded'");
const broken = migrationOf('0003-next', 'select * from nowhere');
const fixed = migrationOf('0003-next', "update notes set body = 'finished'");

async function oldInstall() {
  const database = await scratchDatabase();
  await database.migrate([old]);
  const snapshot = join(database.dataDir, 'before-migration.db');
  function noteInSnapshot() {
    const sqlite = new Sqlite(snapshot, { readonly: true });
    const body = sqlite.prepare('select body from notes').pluck().get();
    sqlite.close();
    return body;
  }
  return { ...database, snapshot, noteInSnapshot };
}

test('an upgrade that fails halfway keeps its first snapshot, until the upgrade after it', async () => {
  const install = await oldInstall();
  for (let attempt = 0; attempt < 2; attempt++) {
    await expect(install.migrate([old, good, broken])).rejects.toThrow(/nowhere/);
    expect(install.noteInSnapshot()).toBe('original');
  }
  await install.migrate([old, good, fixed]);
  expect(install.noteInSnapshot()).toBe('original');
  await install.migrate([old, good, fixed, migrationOf('0004-later')]);
  expect(install.noteInSnapshot()).toBe('finished');
});

test('after going back to the snapshot, the next upgrade saves what was written since', async () => {
  const install = await oldInstall();
  await expect(install.migrate([old, good, broken])).rejects.toThrow(/0003-next.*nowhere/);
  await copyFile(install.snapshot, join(install.dataDir, 'holdfast.db'));
  await install.migrate([old]);
  await install.sql("update notes set body = 'written since'");
  await install.migrate([old, good, fixed]);
  expect(install.noteInSnapshot()).toBe('written since');
});

test('an upgrade whose first migration fails leaves a database that the old release goes on with', async () => {
  const install = await oldInstall();
  await expect(install.migrate([old, broken])).rejects.toThrow(/nowhere/);
  await install.migrate([old]);
  await install.sql("update notes set body = 'written since'");
  await install.migrate([old, fixed]);
  expect(install.noteInSnapshot()).toBe('written since');
});

test('a copy that was cut short is replaced', async () => {
  const install = await oldInstall();
  await writeFile(`${install.snapshot}.partial`, 'half a database');
  await install.migrate([old, good]);
  expect(install.noteInSnapshot()).toBe('original');
  expect(await readdir(install.dataDir)).not.toContain('before-migration.db.partial');
});

test('a second process is refused while an upgrade runs', async () => {
  const install = await oldInstall();
  const release = await lockFile(`${install.snapshot}.lock`, 'taken');
  await expect(install.migrate([old, good])).rejects.toThrow(/Another Holdfast process is upgrading/);
  release();
  await install.migrate([old, good]);
  expect(install.noteInSnapshot()).toBe('original');
});
