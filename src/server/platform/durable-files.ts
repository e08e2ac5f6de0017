import { randomUUID } from 'node:crypto';
import { closeSync, fsync, openSync } from 'node:fs';
import { link, mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { promisify } from 'node:util';
import { errorCode } from './errors.js';

const flushAll = promisify(fsync);

/** A new file survives a power cut only once its folder is flushed too. */
export async function flushFolder(path: string): Promise<void> {
  if (process.platform === 'win32') return;
  // The folder has just changed, so opening it waits for no disk and is not worth a trip to a thread.
  const folder = openSync(path, 'r');
  await flushAll(folder).finally(() => closeSync(folder));
}

/** Makes a folder for its owner's eyes only, and any above it, so that they survive a power cut. `path` is absolute. */
export async function makeFolder(path: string): Promise<void> {
  const first = await mkdir(path, { recursive: true, mode: 0o700 });
  if (first === undefined) return;
  for (let made = path; made.length >= first.length; made = dirname(made)) await flushFolder(dirname(made));
}

export async function readTextIfPresent(path: string): Promise<string | null> {
  try {
    return (await readFile(path, 'utf8')).trim();
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return null;
    throw error;
  }
}

async function writeDraft(path: string, text: string): Promise<string> {
  const draft = `${path}.${randomUUID()}`;
  await writeFile(draft, `${text}\n`, { mode: 0o600, flush: true });
  return draft;
}

/** Writes a small file whole or not at all. */
export async function replaceFile(path: string, text: string): Promise<void> {
  await rename(await writeDraft(path, text), path);
  await flushFolder(dirname(path));
}

/** As `replaceFile`, but it leaves a file that is already there. */
export async function createOnce(path: string, text: string): Promise<void> {
  const draft = await writeDraft(path, text);
  try {
    await link(draft, path);
  } catch (error) {
    // Some network and FAT file systems have no hard links.
    if (errorCode(error) !== 'EEXIST') await writeFile(path, `${text}\n`, { mode: 0o600, flush: true, flag: 'wx' });
  } finally {
    await rm(draft);
  }
  await flushFolder(dirname(path));
}
