import type { Blobs, StagedBlob } from '../blobs/index.js';
import { KiB } from '../sizes.js';

const windowLength = 64 * KiB;
const maxLoads = 48;
const maxRead = 2048 * KiB;

/** Random access to a blob for telling its type. It reads ahead, and gives up on a file that takes too many reads. */
export class Sampler {
  #window: { start: number; bytes: Buffer };
  #loads = 0;
  gaveUp = false;

  constructor(
    private readonly blobs: Blobs,
    private readonly blob: StagedBlob,
    head: Buffer,
  ) {
    this.#window = { start: 0, bytes: head };
  }

  get size(): number {
    return this.blob.size;
  }

  /** Shorter than `length` at the end of the blob. */
  async read(start: number, length: number): Promise<Buffer> {
    const end = Math.min(start + length, this.size);
    if (end <= start) return Buffer.alloc(0);
    if (start < this.#window.start || end > this.#window.start + this.#window.bytes.length) {
      this.gaveUp ||= ++this.#loads > maxLoads || end - start > maxRead;
      if (this.gaveUp) throw new RangeError('Too much to read for a type');
      const range = { start, end: Math.min(Math.max(end, start + windowLength), this.size) - 1 };
      this.#window = { start, bytes: await this.blobs.readAll(this.blob, range) };
    }
    return this.#window.bytes.subarray(start - this.#window.start, end - this.#window.start);
  }

  /** The part of the `Blob` interface that file-type reads through. */
  asBlob(): Blob {
    const slice = (start: number, end: number) => ({
      arrayBuffer: async () => new Uint8Array(await this.read(start, end - start)).buffer,
    });
    return { size: this.size, type: '', slice } as Blob;
  }
}
