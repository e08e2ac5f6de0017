import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import pLimit from 'p-limit';
import { type Clock, second } from '../../../../platform/clock.js';
import { errorCode, errorMessage } from '../../../../platform/errors.js';
import { SiteError, withTimeLimit } from '../time-limit.js';
import type { Readers } from './worker.js';

const limit = { milliseconds: 30 * second, problem: 'It took too long to parse' };

/** Parses off the main thread, so that no page can stall delivery. One that hangs or exhausts it costs only itself. */
export class ParserThread {
  readonly #inTurn = pLimit(1);
  #worker: Worker | undefined;

  constructor(
    private readonly clock: Clock,
    private readonly signal: AbortSignal,
  ) {}

  read<Kind extends keyof Readers>(
    kind: Kind,
    input: Parameters<Readers[Kind]>[0],
  ): Promise<ReturnType<Readers[Kind]>> {
    return this.#inTurn(() =>
      withTimeLimit(this.clock, limit, this.signal, async (signal) => {
        this.#worker ??= new Worker(new URL('./worker.js', import.meta.url), {
          resourceLimits: { maxOldGenerationSizeMb: 512 },
        });
        this.#worker.postMessage({ kind, input });
        try {
          return (await once(this.#worker, 'message', { signal }))[0];
        } catch (error) {
          await this.close();
          const isTooLarge = errorCode(error) === 'ERR_WORKER_OUT_OF_MEMORY';
          throw new SiteError(
            isTooLarge ? 'It is too complex to parse' : `It cannot be parsed: ${errorMessage(error)}`,
          );
        }
      }),
    );
  }

  async close(): Promise<void> {
    const worker = this.#worker;
    this.#worker = undefined;
    await worker?.on('error', () => {}).terminate();
  }
}
