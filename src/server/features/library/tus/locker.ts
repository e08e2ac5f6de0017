import { ERRORS, type Lock, type Locker, type RequestRelease } from '@tus/server';
import { second } from '../../../platform/clock.js';

const longestWait = 30 * second;

interface Holder {
  requestRelease: RequestRelease;
  waiting: Set<() => void>;
}

/** One request at a time for each upload. The library's own locker polls, which fills a core and the heap. */
export class WaitingLocker implements Locker {
  readonly #holders = new Map<string, Holder>();

  newLock(id: string): Lock {
    return {
      lock: (signal, requestRelease) => this.#lock(id, signal, requestRelease),
      unlock: async () => {
        const waiting = this.#holders.get(id)?.waiting ?? [];
        this.#holders.delete(id);
        for (const wake of waiting) wake();
      },
    };
  }

  async #lock(id: string, signal: AbortSignal, requestRelease: RequestRelease): Promise<void> {
    const giveUpAt = performance.now() + longestWait;
    for (let holder = this.#holders.get(id); holder; holder = this.#holders.get(id)) {
      const left = giveUpAt - performance.now();
      if (signal.aborted || left <= 0) throw ERRORS.ERR_LOCK_TIMEOUT;
      const { waiting } = holder;
      const released = new Promise<void>((resolve) => {
        const wake = () => {
          clearTimeout(timer);
          waiting.delete(wake);
          resolve();
        };
        const timer = setTimeout(wake, left);
        waiting.add(wake);
      });
      await holder.requestRelease();
      await released;
    }
    this.#holders.set(id, { requestRelease, waiting: new Set() });
  }
}
