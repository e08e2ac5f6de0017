import { close, closeSync, constants, fdatasync, open, writev } from 'node:fs';
import { dirname } from 'node:path';
import { promisify } from 'node:util';
import { DiskFullError, errorCode, UnavailableError } from '../errors.js';
import { MiB } from '../sizes.js';
import { FolderFlushes } from './folder-flushes.js';
import type { ByteSource } from './store.js';

const writeSize = MiB;
/** Flushing this often lets the disk work while bytes still arrive, instead of all at the end. */
const flushSize = 16 * MiB;

// Plain descriptors, since a FileHandle costs a small upload more than its bytes do.
const openFile = promisify(open);
const writeChunks = promisify(writev);
const flushFile = promisify(fdatasync);
const closeFile = promisify(close);
const folders = new FolderFlushes();

const { O_WRONLY, O_CREAT, O_TRUNC, O_DSYNC } = constants;

export function throwWriteError(error: unknown): never {
  const full = errorCode(error) === 'ENOSPC' || errorCode(error) === 'EDQUOT';
  throw full ? new DiskFullError(error) : new UnavailableError('storage', error);
}

async function writeAll(file: number, chunks: Buffer[], length: number): Promise<void> {
  if (length === 0) return;
  const { bytesWritten } = await writeChunks(file, chunks).catch(throwWriteError);
  // A short write carries no error; writing the rest either works or gives the cause.
  if (bytesWritten < length)
    await writeAll(file, [Buffer.concat(chunks).subarray(bytesWritten)], length - bytesWritten);
}

/** With `durable`, it resolves once the file and its entry in the folder are on disk. */
export async function writeNewFile(
  path: string,
  source: ByteSource,
  { durable, largest = Number.POSITIVE_INFINITY }: { durable: boolean; largest?: number | undefined },
): Promise<void> {
  // A write that flushes itself saves a small file a trip to a thread. Elsewhere, O_DSYNC stops at the drive's cache.
  const writesThrough = durable && largest < writeSize && process.platform === 'linux';
  const flags = O_WRONLY | O_CREAT | O_TRUNC | (writesThrough ? O_DSYNC : 0);
  const file = await openFile(path, flags, 0o600).catch(throwWriteError);
  const listing = durable ? folders.flush(dirname(path)).catch(throwWriteError) : undefined;
  listing?.catch(() => {});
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
        flushing = flushFile(file).catch(throwWriteError);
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
      if (!writesThrough || length === 0) await flushFile(file).catch(throwWriteError);
      await listing;
    }
  } catch (error) {
    // The descriptor's number may be given out again, so no write may still be aimed at it.
    await Promise.allSettled([writing, flushing]);
    await closeFile(file).catch(() => {});
    throw error;
  }
  if (durable) closeSync(file);
  else await closeFile(file).catch(throwWriteError);
}
