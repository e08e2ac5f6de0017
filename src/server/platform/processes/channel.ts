import { errorMessage, UnavailableError } from '../errors.js';

/** A child process, or `process` in one. */
export interface Port {
  send?(message: unknown, callback: (error: Error | null) => void): unknown;
  on(...listening: Parameters<NodeJS.EventEmitter['on']>): unknown;
}

/** Arguments and results travel as JSON. */
export type CallHandler = (name: string, argument: never) => unknown;

type Question = { id: number; name: string; argument: unknown };
type Reply = { id: number; result?: unknown; error?: string; unavailable?: UnavailableError['part'] | undefined };

/** Calls in both directions between two processes. They arrive in order, and those of one turn share a message. */
export class Channel {
  readonly #waiting = new Map<number, (reply: Reply) => void>();
  #outbox: (Question | Reply)[] = [];
  #nextId = 0;
  #isClosed = false;

  constructor(
    private readonly port: Port,
    private readonly answer: CallHandler,
  ) {
    port.on('message', (batch: (Question | Reply)[]) => {
      for (const message of batch) 'name' in message ? this.#reply(message) : this.#waiting.get(message.id)?.(message);
    });
    port.on('disconnect', () => {
      this.#isClosed = true;
      for (const [id, settle] of this.#waiting) settle({ id, error: 'The other process has ended' });
    });
  }

  ask<Result = void>(name: string, argument?: unknown): Promise<Result> {
    if (this.#isClosed) return Promise.reject(new Error('The other process has ended'));
    const id = this.#nextId++;
    this.#post({ id, name, argument });
    return new Promise((resolve, reject) => {
      this.#waiting.set(id, ({ result, error, unavailable }) => {
        this.#waiting.delete(id);
        if (error === undefined) resolve(result as Result);
        else reject(unavailable ? new UnavailableError(unavailable, error) : new Error(error));
      });
    });
  }

  async #reply({ id, name, argument }: Question): Promise<void> {
    try {
      this.#post({ id, result: await this.answer(name, argument as never) });
    } catch (error) {
      const unavailable = error instanceof UnavailableError ? error.part : undefined;
      this.#post({ id, error: errorMessage(error), unavailable });
    }
  }

  #post(message: Question | Reply): void {
    if (this.#outbox.push(message) > 1) return;
    setImmediate(() => {
      const batch = this.#outbox;
      this.#outbox = [];
      // A failure means that the other process has ended, which `disconnect` tells.
      this.port.send?.(batch, () => {});
    });
  }
}
