import { setTimeout as sleep } from 'node:timers/promises';
import { perServer } from '../features/feature.js';
import { second } from '../platform/clock.js';

/** A handler that takes longer is working for a client who has left. */
const grace = 2 * second;

/** A handler outlives its connection: after the last byte it still closes its blob and counts the delivery. */
export class RunningHandlers {
  #count = 0;

  add(handling: Promise<void>): void {
    this.#count++;
    void handling.then(this.#done, this.#done);
  }

  readonly #done = (): void => void this.#count--;

  /** Call it once the connections are closed, and before the last flush of the counters. */
  async drain(): Promise<void> {
    const deadline = performance.now() + grace;
    while (this.#count > 0 && performance.now() < deadline) await sleep(5);
  }
}

export const runningHandlers = perServer(() => new RunningHandlers());
