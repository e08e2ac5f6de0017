import { KiB } from '../sizes.js';

const windowLength = 64 * KiB;
const maxLoads = 48;
const maxRead = 2048 * KiB;

/** Gives the bytes from `start` to `end` inclusive, or as many of them as it has. */
type Load = (range: { start: number; end: number }) => Promise<Buffer>;

/**
 * Random access to a file for telling its type. It reads ahead, and gives up on a file that takes too many reads
 * or on bytes that cannot be loaded.
 */
export class Sampler {
  #window: { start: number; bytes: Buffer };
  #loads = 0;
  gaveUp = false;

  constructor(
    readonly size: number,
    readonly head: Buffer,
    private readonly load: Load,
  ) {
    this.#window = { start: 0, bytes: head };
  }

  /** Shorter than `length` at the end of the file. */
  async read(start: number, length: number): Promise<Buffer> {
    const end = Math.min(start + length, this.size);
    if (end <= start) return Buffer.alloc(0);
    if (start < this.#window.start || end > this.#window.start + this.#window.bytes.length) {
      this.gaveUp ||= ++this.#loads > maxLoads || end - start > maxRead;
      if (this.gaveUp) throw new RangeError('Too much to read for a type');
      const range = { start, end: Math.min(Math.max(end, start + windowLength), this.size) - 1 };
      this.#window = { start, bytes: await this.load(range) };
      this.gaveUp ||= this.#window.bytes.length < end - start;
      if (this.gaveUp) throw new RangeError('The bytes are not at hand');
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
