import { UnavailableError } from '../errors.js';
import { encryptedSize } from './cipher.js';
import type { KeyRing } from './key-ring.js';
import { readChecked } from './read-checked.js';
import { BlobDamagedError, BlobMissingError, type BlobSource, type BlobStore } from './store.js';
import type { BlobProblem, BlobRef } from './tables.js';

export const storedSizeOf = ({ size, wrapped_key }: BlobRef): number =>
  wrapped_key === null ? size : encryptedSize(size);

/** Reads a blob in full and compares it with its recorded hash. */
export async function checkBlob(
  store: BlobSource,
  keys: KeyRing,
  blob: BlobRef,
  signal?: AbortSignal,
): Promise<BlobProblem | undefined> {
  try {
    await readChecked(store, keys, blob, async () => signal?.throwIfAborted());
    return undefined;
  } catch (error) {
    if (!(error instanceof BlobMissingError)) throw error;
    return error instanceof BlobDamagedError ? 'damaged' : 'missing';
  }
}

/** Like `checkBlob`, but a read that fails is the blob's problem too, so long as the rest of the store answers. */
export async function diagnoseBlob(
  store: BlobStore,
  keys: KeyRing,
  blob: BlobRef,
  signal?: AbortSignal,
): Promise<BlobProblem | undefined> {
  const problem = await checkBlob(store, keys, blob, signal).catch((error) => {
    if (!(error instanceof UnavailableError)) throw error;
    return 'unreadable' as const;
  });
  // With the store away, as when a volume is unmounted, every blob would look lost.
  if (problem && (await store.readOwner()) === null) throw new Error('The blob store is empty. Is its volume mounted?');
  return problem;
}
