import { createHash } from 'node:crypto';
import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import { MiB } from '../sizes.js';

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
  const [sha256, md5] = [createHash('sha256'), createHash('md5')];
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

export type DigestRequest = { id: number } & ({ bytes: Uint8Array } | { finish: true });

let thread: { worker: Worker; waiting: PromiseWithHandles[] } | undefined;
let nextId = 0;
type PromiseWithHandles = { resolve(reply: unknown): void; reject(error: unknown): void };

/** One thread serves all uploads and answers in the order that it was asked. */
function ask<Reply>(request: DigestRequest): Promise<Reply> {
  if (!thread) {
    const worker = new Worker(new URL('./digest-worker.js', import.meta.url));
    const waiting: PromiseWithHandles[] = [];
    worker.on('message', (reply) => {
      waiting.shift()?.resolve(reply);
      if (waiting.length === 0) worker.unref();
    });
    worker.on('error', (error) => {
      thread = undefined;
      for (const { reject } of waiting) reject(error);
    });
    thread = { worker, waiting };
  }
  const { worker, waiting } = thread;
  worker.ref();
  worker.postMessage(request, 'bytes' in request ? [request.bytes.buffer as ArrayBuffer] : []);
  return new Promise((resolve, reject) => waiting.push({ resolve, reject }));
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
    const sent = ask<Uint8Array>({ id: this.#id, bytes: this.#filling.subarray(0, this.#filled) });
    this.#spare = sent.then((bytes) => new Uint8Array(bytes.buffer));
    this.#spare.catch(() => {});
    this.#filled = 0;
    this.#filling = await spare;
  }

  async finish(): Promise<Digests> {
    await this.#send();
    const { length, ...digests } = await ask<Digests & { length: number }>({ id: this.#id, finish: true });
    if (length !== this.#total) throw new Error('The hashing thread was restarted during an upload');
    return digests;
  }

  discard(): void {
    ask({ id: this.#id, finish: true }).catch(() => {});
  }
}
