import pLimit from 'p-limit';
import { type Clock, second } from '../../../../platform/clock.js';
import { errorCode, errorMessage } from '../../../../platform/errors.js';
import { startThread, type Thread } from '../../../../platform/threads.js';
import { SourceError, withTimeLimit } from '../../fetching/index.js';

type Readers = typeof import('./worker.js');

const limit = { milliseconds: 30 * second, problem: 'It took too long to parse' };

/** Parses off the main thread, so that no page can stall delivery. One that hangs or exhausts it costs only itself. */
export class ParserThread {
  readonly #inTurn = pLimit(1);
  #thread: Thread | undefined;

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
        this.#thread ??= startThread(new URL('./worker.js', import.meta.url), {
          resourceLimits: { maxOldGenerationSizeMb: 512 },
        });
        try {
          return await this.#thread.run(input, { name: kind, signal });
        } catch (error) {
          const isTooLarge = errorCode(error) === 'ERR_WORKER_OUT_OF_MEMORY';
          throw new SourceError(
            isTooLarge ? 'It is too complex to parse' : `It cannot be parsed: ${errorMessage(error)}`,
          );
        }
      }),
    );
  }

  async close(): Promise<void> {
    await this.#thread?.destroy();
  }
}
