import { createHash } from 'node:crypto';
import type { KeyRing } from './key-ring.js';
import { readPlain } from './read.js';
import { BlobDamagedError, type BlobSource, type Sink } from './store.js';
import type { BlobRef } from './tables.js';

/** Reads a whole blob, and withholds the last chunk unless the hash matches, so damaged bytes never arrive in full. */
export async function readChecked(store: BlobSource, keys: KeyRing, blob: BlobRef, sink: Sink): Promise<void> {
  const hash = createHash('sha256');
  let remaining = blob.size;
  await readPlain(store, keys, blob, { start: 0, end: blob.size - 1 }, async (chunk) => {
    hash.update(chunk);
    remaining -= chunk.length;
    if (remaining === 0 && hash.digest('hex') !== blob.sha256) throw new BlobDamagedError(blob.id);
    await sink(chunk);
  });
}
