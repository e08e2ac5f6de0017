import { setTimeout as sleep } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import { day, hour, minute, second } from '../../../platform/clock.js';
import { PostponedJobError } from '../../../platform/jobs/index.js';
import { perServer, type Services } from '../../feature.js';
import type { Outcome } from './post.js';

/** Slack's limit, and under those of Discord and Teams for short bursts. */
const interval = second;
/** A longer wait goes back to the queue, so that it holds no worker. */
const longestHold = minute;
const longestRetryAfter = hour;
/** After this, a 429 is a failure like any other. */
const patience = day;

/** When each endpoint may next be sent to from this node, by the monotonic clock. */
const turnsOf = perServer(() => new LRUCache<string, number>({ max: 10_000 }));

/** Sends a chat message in its turn, and waits out a 429 without counting it as an attempt. For jobs only. */
export async function postPaced(
  services: Services,
  { url, queuedAt, signal }: { url: string; queuedAt: number; signal: AbortSignal },
  send: () => Promise<Outcome>,
): Promise<Outcome> {
  const { clock } = services;
  const turns = turnsOf(services);
  const began = clock.elapsed();
  const waitFor = () => (turns.get(url) ?? 0) - clock.elapsed();
  const holdOff = (length: number) => turns.set(url, clock.elapsed() + Math.max(length, waitFor()));
  for (;;) {
    for (let wait = waitFor(); wait > 0; wait = waitFor()) {
      if (clock.elapsed() + wait - began > longestHold) throw new PostponedJobError(wait);
      await sleep(wait, undefined, { signal });
    }
    holdOff(interval);
    const outcome = await send();
    // From the answer, since the endpoint counts from when the message arrived.
    holdOff(interval);
    if (outcome.response_status !== 429 || clock.now() - queuedAt > patience) return outcome;
    holdOff(Math.min(outcome.retryAfter ?? 5 * second, longestRetryAfter));
  }
}
