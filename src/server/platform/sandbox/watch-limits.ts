import { lstat, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { second } from '../clock.js';

export interface Limits {
  milliseconds: number;
  /** Writable memory of each process. Node needs about 200 MiB to start. */
  memoryBytes: number;
  /** The size of any one file, and what the folder may grow by. */
  outputBytes: number;
}

export class LimitExceeded extends Error {
  constructor(readonly limit: 'time' | 'memory' | 'output') {
    super(`The work exceeded its ${limit} limit`);
  }
}

/** Links are not followed, and files may vanish during the count. */
export async function folderSize(path: string): Promise<number> {
  const found = await lstat(path).catch(() => undefined);
  if (!found?.isDirectory()) return found?.size ?? 0;
  let total = 0;
  for (const name of await readdir(path).catch(() => [])) total += await folderSize(join(path, name));
  return total;
}

/** Resolves when the folder holds more than `maxBytes`, and rejects once `signal` is aborted. */
export async function whenLargerThan(path: string, maxBytes: number, signal: AbortSignal): Promise<void> {
  do await sleep(second, undefined, { signal });
  while ((await folderSize(path)) <= maxBytes);
}

const outOfMemory = /out of memory|cannot allocate memory|bad_alloc|MemoryError|allocation failed/i;

/** The kernel enforces the limits on memory and file size, so they show only in how a child failed. */
export function inferExceededLimit(signal: string | undefined, stderr: string): LimitExceeded | undefined {
  if (signal === 'SIGXFSZ' || /file too large/i.test(stderr)) return new LimitExceeded('output');
  return outOfMemory.test(stderr) ? new LimitExceeded('memory') : undefined;
}
