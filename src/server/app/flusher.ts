import { second } from '../platform/clock.js';
import type { Install } from './open-install.js';

const flushInterval = 3 * second;

export interface Flusher {
  /** Resolves after a flush that began no earlier than the call. */
  flush(): Promise<void>;
  /** Flushes a last time. */
  stop(): Promise<void>;
}

/** Has every feature write out what it holds in memory, every few seconds and one flush at a time. */
export function startFlusher({ services, features }: Install): Flusher {
  let flushed = Promise.resolve();
  const flush = () => {
    flushed = flushed.then(async () => {
      for (const feature of features)
        await feature.flush?.().catch((error) => services.log.warn({ err: error }, 'cannot write counters'));
    });
    return flushed;
  };
  const timer = setInterval(flush, flushInterval);
  return {
    flush,
    stop() {
      clearInterval(timer);
      return flush();
    },
  };
}
