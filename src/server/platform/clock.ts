/** The time that rules depend on: expiry, schedules, retries and rate windows. */
export interface Clock {
  /** Milliseconds since the epoch. It can step back, as when the machine's clock is corrected. */
  now(): number;
  /** Milliseconds since some moment in this process. It never falls, so intervals are measured with it. */
  elapsed(): number;
}

export const systemClock: Clock = { now: () => Date.now(), elapsed: () => performance.now() };

export const second = 1000;
export const minute = 60 * second;
export const hour = 60 * minute;
export const day = 24 * hour;
