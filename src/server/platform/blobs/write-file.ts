import { close, closeSync, fdatasync, fsync, open, openSync, writev } from 'node:fs';
import { dirname } from 'node:path';
import { promisify } from 'node:util';
import { DiskFullError, errorCode, UnavailableError } from '../errors.js';
import { MiB } from '../sizes.js';
import type { ByteSource } from './store.js';

const writeSize = MiB;
/** Flushing this often lets the disk work while bytes still arrive, instead of all at the end. */
const flushSize = 16 * MiB;

// Plain descriptors, since a FileHandle costs a small upload more than its bytes do.
const [openFile, writeChunks] = [promisify(open), promisify(writev)];
const [flushFile, flushAll, closeFile] = [promisify(fdatasync), promisify(fsync), promisify(close)];

export function failure(error: unknown): never {
  const full = errorCode(error) === 'ENOSPC' || errorCode(error) === 'EDQUOT';
  throw full ? new DiskFullError(error) : new UnavailableError('storage', error);
}

async function writeAll(file: number, chunks: Buffer[], length: number): Promise<void> {
  if (length === 0) return;
  const { bytesWritten } = await writeChunks(file, chunks).catch(failure);
  // A short write carries no error; writing the rest either works or gives the cause.
  if (bytesWritten < length)
    await writeAll(file, [Buffer.concat(chunks).subarray(bytesWritten)], length - bytesWritten);
}

/** A file was just made in the folder, so opening it waits for no disk and is not worth a trip to a thread. */
async function flushFolderOf(path: string): Promise<void> {
  if (process.platform === 'win32') return;
  const folder = openSync(dirname(path), 'r');
  await flushAll(folder).finally(() => closeSync(folder));
}

/** With `durable`, it resolves once the file and its entry in the folder are on disk. */
export async function writeNewFile(path: string, source: ByteSource, durable: boolean): Promise<void> {
  const file = await openFile(path, 'w', 0o600).catch(failure);
  let writing: Promise<void> = Promise.resolve();
  let flushing: Promise<void> = Promise.resolve();
  try {
    let [chunks, length, unflushed]: [Buffer[], number, number] = [[], 0, 0];
    for await (const chunk of source) {
      chunks.push(chunk);
      length += chunk.length;
      if (length < writeSize) continue;
      // One write stays in flight while the next is gathered.
      await writing;
      if (durable && unflushed >= flushSize) {
        // A failed flush is reported only once, so each must be awaited.
        await flushing;
        flushing = flushFile(file).catch(failure);
        flushing.catch(() => {});
        unflushed = 0;
      }
      unflushed += length;
      writing = writeAll(file, chunks, length);
      writing.catch(() => {});
      [chunks, length] = [[], 0];
    }
    await writing;
    await writeAll(file, chunks, length);
    if (durable) {
      await flushing;
      await flushFile(file).catch(failure);
      await flushFolderOf(path).catch(failure);
    }
  } catch (error) {
    // The descriptor's number may be given out again, so no write may still be aimed at it.
    await Promise.allSettled([writing, flushing]);
    await closeFile(file).catch(() => {});
    throw error;
  }
  if (durable) closeSync(file);
  else await closeFile(file).catch(failure);
}
