import { Readable } from 'node:stream';
import {
  BlobDamagedError,
  BlobMissingError,
  type BlobProblem,
  type BlobSource,
  type BlobStore,
  type ByteSource,
  checkBlob,
  type KeyRing,
  type Sink,
  type StoredBlob,
  storedSizeOf,
  streamOf,
} from '../../../platform/blobs/index.js';

interface Destination extends BlobSource, Pick<BlobStore, 'delete'> {
  write(id: string, source: ByteSource, size: number): Promise<void>;
}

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
  from: BlobSource,
  to: Destination,
  keys: KeyRing,
  blob: StoredBlob,
  signal?: AbortSignal,
): Promise<BlobProblem | undefined> {
  const size = storedSizeOf(blob);
  const read = (sink: Sink) =>
    from.read(blob.id, { start: 0, end: size - 1 }, async (chunk) => {
      signal?.throwIfAborted();
      await sink(chunk);
    });
  const source = size === 0 ? [] : streamOf(read);
  const problem = await to.write(blob.id, source, size).then(
    // Without the key the bytes can still be copied, only not checked.
    () =>
      blob.wrapped_key === null || keys.canUnwrap(blob.wrapped_key) ? checkBlob(to, keys, blob, signal) : undefined,
    async (error) => {
      if (error instanceof BlobMissingError) return error instanceof BlobDamagedError ? 'damaged' : 'missing';
      if (source instanceof Readable) source.destroy();
      // The parts of a broken upload to S3 would be billed for good.
      await to.delete(blob.id, true).catch(() => {});
      throw error;
    },
  );
  if (problem) await to.delete(blob.id, true);
  return problem;
}
