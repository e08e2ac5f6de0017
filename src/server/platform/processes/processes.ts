import type { CallHandler, Channel } from './channel.js';

/** The other processes of this node: in a worker the main one, and in the main one its workers, if it has any. */
export class Processes {
  /** Those that take requests. */
  readonly workers = new Set<Channel>();
  readonly #handlers = new Map<string, (argument: never) => unknown>();

  /** `main` is undefined in the main process. */
  constructor(readonly main?: Channel) {}

  /** Says how this process answers a call from another. */
  on<Argument>(name: string, handler: (argument: Argument) => unknown): void {
    this.#handlers.set(name, handler);
  }

  readonly answer: CallHandler = (name, argument) => {
    const handler = this.#handlers.get(name);
    if (!handler) throw new Error(`Nothing in this process answers "${name}"`);
    return handler(argument);
  };

  /** Resolves when each has answered or ended. */
  async tellWorkers(name: string, argument?: unknown): Promise<void> {
    await Promise.allSettled([...this.workers].map((worker) => worker.ask(name, argument)));
  }
}
