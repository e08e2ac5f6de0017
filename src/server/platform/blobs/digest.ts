import { createHash } from 'node:crypto';
import { availableParallelism } from 'node:os';
import { MiB } from '../sizes.js';
import { startThread, type Thread } from '../threads.js';

export interface Digests {
  sha256: string;
  md5: string;
}

export interface Digest {
  /** Resolves when more may be given. */
  update(chunk: Buffer): Promise<void> | undefined;
  finish(): Promise<Digests>;
  /** Frees it without a result. */
  discard(): void;
}

/** Hashing a mebibyte holds a core for about two milliseconds, so beyond this it leaves the event loop. */
const inlineLimit = 4 * MiB;

export function createDigest(expectedSize: number): Digest {
  // On a single core, a thread would only add copying and switching.
  return expectedSize > inlineLimit && availableParallelism() > 1 ? new ThreadDigest() : inlineDigest();
}

export function inlineDigest(): Digest {
  const sha256 = createHash('sha256');
  const md5 = createHash('md5');
  return {
    update(chunk) {
      sha256.update(chunk);
      md5.update(chunk);
      return undefined;
    },
    finish: async () => ({ sha256: sha256.digest('hex'), md5: md5.digest('hex') }),
    discard() {},
  };
}

let thread: Thread | undefined;
let nextId = 0;

/** One thread serves all uploads. Calls are sent without waiting for earlier ones, which keeps it busy. */
function hashingThread(): Thread {
  thread ??= startThread(new URL('./digest-worker.js', import.meta.url), {
    concurrentTasksPerWorker: Number.MAX_SAFE_INTEGER,
  });
  return thread;
}

/** Two buffers travel to the thread and back, so memory stays flat however large the upload. */
class ThreadDigest implements Digest {
  readonly #id = nextId++;
  #filling: Uint8Array = new Uint8Array(MiB);
  #filled = 0;
  #spare: Promise<Uint8Array> = Promise.resolve(new Uint8Array(MiB));
  #total = 0;

  async update(chunk: Buffer): Promise<void> {
    for (let offset = 0; offset < chunk.length; ) {
      const copied = chunk.copy(this.#filling, this.#filled, offset);
      offset += copied;
      this.#filled += copied;
      if (this.#filled === MiB) await this.#send();
    }
  }

  async #send(): Promise<void> {
    const spare = this.#spare;
    this.#total += this.#filled;
    const bytes = this.#filling.subarray(0, this.#filled);
    this.#spare = hashingThread()
      .run({ id: this.#id, bytes }, { name: 'update', transferList: [bytes.buffer as ArrayBuffer] })
      .then((buffer: ArrayBuffer) => new Uint8Array(buffer));
    this.#spare.catch(() => {});
    this.#filled = 0;
    this.#filling = await spare;
  }

  async finish(): Promise<Digests> {
    await this.#send();
    const { length, ...digests } = await hashingThread().run(this.#id, { name: 'finish' });
    if (length !== this.#total) throw new Error('The hashing thread was restarted during an upload');
    return digests;
  }

  discard(): void {
    hashingThread()
      .run(this.#id, { name: 'finish' })
      .catch(() => {});
  }
}
