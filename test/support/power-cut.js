import { execFile } from 'node:child_process';
import { existsSync, linkSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { mkdtemp, realpath, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { onTestFinished } from 'vitest';
import { findProgram, root } from './find-program.js';

const readIfPresent = (path) => (existsSync(path) ? readFileSync(path) : '');

/**
 * A data folder that can lose power, on Linux. Start a server with `env`; once it has been killed, `cut` discards
 * whatever it had not flushed. See power-cut.c.
 */
export async function volatileDisk() {
  const folder = await realpath(await mkdtemp(join(tmpdir(), 'holdfast-power-')));
  onTestFinished(() => rm(folder, { recursive: true, force: true }));
  const disk = join(folder, 'disk');
  const record = join(folder, 'record');
  for (const part of ['disk', 'record/inodes', 'record/bytes', 'record/folders'])
    mkdirSync(join(folder, part), { recursive: true });
  const shim = join(folder, 'power-cut.so');
  const source = join(root, 'test/support/power-cut.c');
  await promisify(execFile)(findProgram('gcc'), ['-shared', '-fPIC', '-O1', '-o', shim, source, '-ldl', '-lpthread']);

  /** When each file was last set back. One that has not changed since needs nothing. */
  const revertedAt = new Map();

  function revertFile(path, inode) {
    if (statSync(path, { throwIfNoEntry: false })?.ino !== inode) {
      rmSync(path, { force: true });
      linkSync(join(record, 'inodes', String(inode)), path);
    }
    if (statSync(path).mtimeMs === revertedAt.get(inode)) return;
    writeFileSync(path, readIfPresent(join(record, 'bytes', String(inode))));
    revertedAt.set(inode, statSync(path).mtimeMs);
  }

  function revertFolder(path) {
    const listing = String(readIfPresent(join(record, 'folders', `%${path.slice(disk.length).replaceAll('/', '%')}`)));
    const entries = new Map([...listing.matchAll(/^(\d+) (.*)$/gm)].map(([, inode, name]) => [name, Number(inode)]));
    mkdirSync(path, { recursive: true });
    for (const name of readdirSync(path)) if (!entries.has(name)) rmSync(join(path, name), { recursive: true });
    for (const [name, inode] of entries) (inode ? revertFile : revertFolder)(join(path, name), inode);
  }

  return {
    env: {
      HOLDFAST_DATA_DIR: join(disk, 'data'),
      LD_PRELOAD: shim,
      POWER_CUT_DISK: disk,
      POWER_CUT_RECORD: record,
      // Its writes would pass the shim by.
      UV_USE_IO_URING: '0',
    },
    cut: () => revertFolder(disk),
  };
}
