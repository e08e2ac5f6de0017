import { LRUCache } from 'lru-cache';
import { SingleFlight } from '../single-flight.js';
import { KiB, MiB } from '../sizes.js';
import type { BlobRef } from './tables.js';

const largestKept = MiB;
/** What an entry costs besides its bytes. */
const overhead = 400;
const capacity = 64 * MiB;
/** What slow clients may keep in memory, whether or not the cache still wants it. */
const maxHeldBytes = 16 * MiB;
/** Streaming such a blob would hold as much. */
const alwaysHeld = 64 * KiB;
/** One in so many blobs that are read gets into a full cache. */
const admissionOdds = 8;

interface Loader {
  atOnce(blob: BlobRef): Buffer | undefined;
  later(blob: BlobRef): Promise<Buffer>;
}

/** Small blobs in memory. Blobs never change, so nothing here is ever stale. */
export class BlobCache {
  readonly #bytes = new LRUCache<string, Buffer>({
    maxSize: capacity,
    sizeCalculation: (bytes) => bytes.length + overhead,
  });
  readonly #loading = new SingleFlight<Buffer>();
  readonly #holders = new Map<Buffer, number>();
  #heldBytes = 0;

  constructor(private readonly load: Loader) {}

  /** The bytes, a promise of them, or undefined for a blob too large to keep. */
  get(blob: BlobRef): Buffer | Promise<Buffer> | undefined {
    if (blob.size > largestKept) return undefined;
    const known = this.#bytes.get(blob.id);
    if (known) return known;
    const bytes = this.load.atOnce(blob);
    if (bytes) return this.#offer(blob, bytes);
    return this.#loading.run(blob.id, async () => this.#offer(blob, await this.load.later(blob)));
  }

  /** For bytes that were just written and are about to be read. */
  keep(blob: BlobRef, bytes: Buffer): void {
    if (blob.size <= largestKept) this.#bytes.set(blob.id, bytes);
  }

  /** Whether one more client may keep these bytes in memory for as long as it likes. If not, stream the blob. */
  mayHold(bytes: Buffer): boolean {
    return bytes.length <= alwaysHeld || this.#heldBytes < maxHeldBytes || this.#holders.has(bytes);
  }

  /** Counts bytes that a client has yet to take. Call the result once it has, or has left. */
  hold(bytes: Buffer): () => void {
    const count = (change: number) => {
      const before = this.#holders.get(bytes) ?? 0;
      if (before === 0 || before + change === 0) this.#heldBytes += change * bytes.length;
      if (before + change === 0) this.#holders.delete(bytes);
      else this.#holders.set(bytes, before + change);
    };
    count(1);
    return () => count(-1);
  }

  #offer(blob: BlobRef, bytes: Buffer): Buffer {
    // A file in demand soon gets in, while a walk through a large library does not push out all the others.
    const hasRoom = this.#bytes.calculatedSize + bytes.length + overhead <= capacity;
    if (hasRoom || Math.random() * admissionOdds < 1) this.#bytes.set(blob.id, bytes);
    return bytes;
  }
}
