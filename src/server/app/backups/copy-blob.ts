import {
  BlobMissingError,
  type BlobProblem,
  type BlobStore,
  checkBlob,
  type KeyRing,
  type StoredBlob,
  storedSizeOf,
  streamOf,
} from '../../platform/blobs/index.js';

/** Whether a store has the blob to its last byte. An interrupted copy does not. */
export function hasCompleteBlob(store: BlobStore, blob: StoredBlob): Promise<boolean> {
  const end = storedSizeOf(blob) - 1;
  return store
    .read(blob.id, { start: Math.max(0, end), end }, async () => {})
    .then(
      () => true,
      (error) => (error instanceof BlobMissingError ? false : Promise.reject(error)),
    );
}

/** Copies the stored bytes, still encrypted if they are, and reads the copy back. A bad copy is not kept. */
export async function copyBlob(
  from: BlobStore,
  to: BlobStore,
  keys: KeyRing,
  blob: StoredBlob,
): Promise<BlobProblem | undefined> {
  const size = storedSizeOf(blob);
  const source = size === 0 ? [] : streamOf((sink) => from.read(blob.id, { start: 0, end: size - 1 }, sink));
  const problem = await to.write(blob.id, source, size).then(
    // Without the key the bytes can still be copied, only not checked.
    () => (blob.wrapped_key === null || keys.canUnwrap(blob.wrapped_key) ? checkBlob(to, keys, blob) : undefined),
    (error) => (error instanceof BlobMissingError ? ('missing' as const) : Promise.reject(error)),
  );
  if (problem) await to.delete(blob.id, true);
  return problem;
}
