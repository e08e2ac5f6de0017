import { UnavailableError } from '../errors.js';

/** Lets a few at a time go on under each name, in the order of their arrival. */
export class KeyedSemaphore {
  readonly #lines = new Map<string, { running: number; waiting: Set<() => void> }>();

  /** After `timeout` milliseconds a caller that still waits is told that the database is not available. */
  constructor(
    private readonly atOnce: number,
    private readonly timeout?: number,
  ) {}

  /** Takes a turn only if that needs no wait. */
  tryTake(name = ''): boolean {
    const line = this.#lines.get(name) ?? { running: 0, waiting: new Set() };
    if (line.running >= this.atOnce) return false;
    line.running++;
    this.#lines.set(name, line);
    return true;
  }

  async take(name = ''): Promise<void> {
    if (this.tryTake(name)) return;
    const waiting = this.#lines.get(name)?.waiting as Set<() => void>;
    await new Promise<void>((resolve, reject) => {
      const giveUp = () => {
        waiting.delete(start);
        reject(new UnavailableError('database', new Error('Waited too long behind other statements')));
      };
      const timer = this.timeout === undefined ? undefined : setTimeout(giveUp, this.timeout);
      const start = () => {
        clearTimeout(timer);
        resolve();
      };
      waiting.add(start);
    });
  }

  release(name = ''): void {
    const line = this.#lines.get(name);
    if (!line) return;
    const [next] = line.waiting;
    if (next) {
      line.waiting.delete(next);
      next();
    } else if (--line.running === 0) this.#lines.delete(name);
  }
}
