import { PassThrough, type Readable } from 'node:stream';
import { readDecrypted } from './cipher.js';
import type { KeyRing } from './key-ring.js';
import type { BlobSource, ByteRange, Sink } from './store.js';
import type { BlobRef } from './tables.js';

export async function readPlain(
  store: BlobSource,
  keys: KeyRing,
  blob: BlobRef,
  range: ByteRange,
  sink: Sink,
): Promise<void> {
  if (range.end < range.start) return;
  if (blob.wrapped_key === null) await store.read(blob.id, range, sink);
  else await readDecrypted(store, blob, keys.unwrap(blob.wrapped_key), range, sink);
}

/** Turns a read into a stream whose chunks are the reader's to keep. */
export function streamOf(read: (sink: Sink) => Promise<void>): Readable {
  const stream = new PassThrough();
  let abandon: (error: Error) => void;
  stream.once('close', () => abandon?.(new Error('The reader left')));
  // The failure reaches whoever reads the stream, however late they begin; unheard, it would end the process.
  stream.on('error', () => {});
  const sink: Sink = (chunk) =>
    new Promise((resolve, reject) => {
      abandon = reject;
      stream.write(Buffer.from(chunk), (error) => (error ? reject(error) : resolve()));
    });
  read(sink).then(
    () => stream.end(),
    (error) => stream.destroy(error),
  );
  return stream;
}
