import { hash } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { type Database, prepared } from '../db/index.js';
import { MiB } from '../sizes.js';
import type { KeyRing } from './key-ring.js';
import { readPlain } from './read.js';
import { readChecked } from './read-checked.js';
import { BlobDamagedError, BlobMissingError, type BlobStore, type ByteRange, type Sink } from './store.js';
import type { BlobRef } from './tables.js';

/** Blobs up to this size are read whole and hashed, whatever part of them is wanted. */
const maxAlwaysChecked = MiB;

const selectDamage = prepared((db, { id }: { id: string }) =>
  db.selectFrom('blob_damage').select('blob_id').where('blob_id', '=', id).where('problem', '=', 'damaged'),
);

const wholeOf = (blob: BlobRef): ByteRange => ({ start: 0, end: blob.size - 1 });

/** Copies what a read gives into one buffer. */
export async function gather(length: number, read: (sink: Sink) => Promise<void>): Promise<Buffer> {
  const bytes = Buffer.allocUnsafeSlow(Math.max(0, length));
  let offset = 0;
  await read(async (chunk) => {
    offset += chunk.copy(bytes, offset);
  });
  // The rest of the buffer would be whatever the memory held before.
  if (offset < length) throw new Error('A read of stored bytes ended early');
  return bytes;
}

/** Reads blobs, and refuses damaged ones. It emits `suspect` for each that was missing or did not match its hash. */
export class BlobReader extends EventEmitter<{ suspect: [id: string] }> {
  constructor(
    private readonly store: BlobStore,
    private readonly keys: KeyRing,
    private readonly db: Database,
  ) {
    super();
  }

  /** All of a blob of any size, checked against its hash. */
  whole(blob: BlobRef, sink: Sink): Promise<void> {
    return this.#watching(blob, readChecked(this.store, this.keys, blob, sink));
  }

  /** A plain blob that is at hand and matches its hash. Whatever is wrong with another, `whole` will tell. */
  atOnce(blob: BlobRef): Buffer | undefined {
    try {
      const bytes = blob.wrapped_key === null ? this.store.readAtOnce?.(blob.id, blob.size) : undefined;
      return bytes && hash('sha256', bytes) === blob.sha256 ? bytes : undefined;
    } catch {
      return undefined;
    }
  }

  /** A small blob is checked against its hash. A large one is not, but is refused if it is known to be damaged. */
  async range(blob: BlobRef, sink: Sink, range = wholeOf(blob)): Promise<void> {
    if (range.end < range.start) return;
    if (blob.size > maxAlwaysChecked) return this.#watching(blob, this.#readLarge(blob, sink, range));
    const bytes = await gather(blob.size, (collect) => this.whole(blob, collect));
    await sink(bytes.subarray(range.start, range.end + 1));
  }

  async #readLarge(blob: BlobRef, sink: Sink, range: ByteRange): Promise<void> {
    if ((await selectDamage(this.db.read, blob)).length > 0) throw new BlobDamagedError(blob.id);
    await readPlain(this.store, this.keys, blob, range, sink);
  }

  #watching(blob: BlobRef, reading: Promise<void>): Promise<void> {
    return reading.catch((error) => {
      if (error instanceof BlobMissingError) {
        // The fault may lie in the local copy, and a mended original must not stay hidden behind it.
        this.store.cache?.evict(blob.id);
        this.emit('suspect', blob.id);
      }
      throw error;
    });
  }
}
