import { LRUCache } from 'lru-cache';
import { SingleFlight } from '../single-flight.js';
import { MiB } from '../sizes.js';
import type { BlobRef } from './tables.js';

const largestKept = MiB;
/** What an entry costs besides its bytes. */
const overhead = 400;

/** Small blobs in memory. Blobs never change, so nothing here is ever stale. */
export class BlobCache {
  readonly #bytes = new LRUCache<string, Buffer>({
    maxSize: 64 * MiB,
    sizeCalculation: (bytes) => bytes.length + overhead,
  });
  readonly #loading = new SingleFlight<Buffer>();

  constructor(private readonly load: (blob: BlobRef) => Promise<Buffer>) {}

  /** The bytes, a promise of them, or undefined for a blob too large to keep. */
  get(blob: BlobRef): Buffer | Promise<Buffer> | undefined {
    if (blob.size > largestKept) return undefined;
    return this.#bytes.get(blob.id) ?? this.#loading.run(blob.id, () => this.#fill(blob));
  }

  /** For bytes that were just written and are about to be read. */
  keep(blob: BlobRef, bytes: Buffer): void {
    if (blob.size <= largestKept) this.#bytes.set(blob.id, bytes);
  }

  async #fill(blob: BlobRef): Promise<Buffer> {
    const bytes = await this.load(blob);
    this.#bytes.set(blob.id, bytes);
    return bytes;
  }
}
