import { createHash } from 'node:crypto';
import { encryptedSize } from './cipher.js';
import type { KeyRing } from './key-ring.js';
import { readPlain } from './read.js';
import { BlobDamagedError, BlobMissingError, type BlobStore } from './store.js';
import type { BlobRef, StoredBlob } from './tables.js';

export const storedSizeOf = ({ size, wrapped_key }: BlobRef): number =>
  wrapped_key === null ? size : encryptedSize(size);

export type BlobProblem = 'missing' | 'damaged';

/** Reads a blob in full and compares it with its recorded hash. */
export async function checkBlob(
  store: BlobStore,
  keys: KeyRing,
  blob: Omit<StoredBlob, 'md5'>,
): Promise<BlobProblem | undefined> {
  const hash = createHash('sha256');
  try {
    await readPlain(store, keys, blob, { start: 0, end: blob.size - 1 }, async (chunk) => void hash.update(chunk));
  } catch (error) {
    if (!(error instanceof BlobMissingError)) throw error;
    return error instanceof BlobDamagedError ? 'damaged' : 'missing';
  }
  return hash.digest('hex') === blob.sha256 ? undefined : 'damaged';
}
