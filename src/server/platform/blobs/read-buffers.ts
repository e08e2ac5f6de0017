import { KiB, MiB } from '../sizes.js';

/** What a stalled reader holds. */
const usualSmallSize = 64 * KiB;
const largeSize = 512 * KiB;
/** How many large buffers may be out for a new reader to get one, and how many for a reader that has proved fast. */
const lentToNewcomers = 8;
const lentToFast = 32;
/** More than the system's socket buffers swallow for a client that reads nothing. */
const proofBytes = 8 * MiB;
/** A reader that takes longer than this over a chunk gains nothing from large ones. */
const slowMilliseconds = 200;

/** Large buffers make a download cheap, and reusing them spares the garbage collector, so a few are shared. */
export class BufferPool {
  readonly #spare: Buffer[] = [];
  #lent = 0;

  borrow(limit: number): Buffer | undefined {
    if (this.#lent >= limit) return undefined;
    this.#lent++;
    return this.#spare.pop() ?? Buffer.allocUnsafeSlow(largeSize);
  }

  /** Without the buffer, if somebody may still hold it. */
  giveBack(buffer: Buffer | undefined): void {
    this.#lent--;
    if (buffer) this.#spare.push(buffer);
  }
}

/** Chooses the buffer for each chunk of one read, by how fast the chunks before it were taken. */
export class ReadBuffers {
  #own: Buffer | undefined;
  #fastBytes = 0;
  #wasSlow = false;

  constructor(
    private readonly pool: BufferPool,
    private readonly smallSize = usualSmallSize,
  ) {}

  /** `fill` gets a buffer for at most `wanted` bytes, and resolves with how many it used once it needs them no more. */
  async use(wanted: number, fill: (buffer: Buffer) => Promise<number>): Promise<number> {
    const limit = this.#fastBytes >= proofBytes ? lentToFast : this.#wasSlow ? 0 : lentToNewcomers;
    const large = this.pool.borrow(limit);
    if (!large) this.#own ??= Buffer.allocUnsafeSlow(Math.min(wanted, this.smallSize));
    const began = performance.now();
    let isReusable = false;
    try {
      const used = await fill((large ?? (this.#own as Buffer)).subarray(0, wanted));
      isReusable = true;
      const isSlow = performance.now() - began > slowMilliseconds;
      this.#wasSlow ||= isSlow;
      this.#fastBytes = isSlow ? 0 : this.#fastBytes + used;
      return used;
    } finally {
      if (large) this.pool.giveBack(isReusable ? large : undefined);
    }
  }
}
