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
const retryWindow = day;
/** Milliseconds between the due times of postponed messages, so that the queue gives them back in order. */
const spacing = 10;

/** What this node knows of an endpoint. Times are by the monotonic clock. */
interface Pace {
  nextSendAt: number;
  /** While this lasts, every message is postponed, so that none overtakes one that was. */
  pause?: { until: number; postponed: number };
}

const pacesOf = perServer(() => new LRUCache<string, Pace>({ max: 10_000 }));

/** Sends a chat message in its turn, and waits out a 429 without counting it as an attempt. For jobs only. */
export async function postPaced(
  services: Services,
  { url, queuedAt, signal }: { url: string; queuedAt: number; signal: AbortSignal },
  send: () => Promise<Outcome>,
): Promise<Outcome> {
  const { clock } = services;
  const pace = pacesOf(services).get(url) ?? { nextSendAt: 0 };
  pacesOf(services).set(url, pace);
  const began = clock.elapsed();
  const waitFor = () => pace.nextSendAt - clock.elapsed();
  const holdOff = (length: number) => {
    pace.nextSendAt = Math.max(pace.nextSendAt, clock.elapsed() + length);
  };
  for (;;) {
    for (let wait = waitFor(); wait > 0; wait = waitFor()) {
      if (pace.pause && clock.elapsed() < pace.pause.until)
        throw new PostponedJobError(wait + ++pace.pause.postponed * spacing);
      if (pace.nextSendAt - began > longestHold) {
        pace.pause = { until: pace.nextSendAt, postponed: 0 };
        throw new PostponedJobError(wait);
      }
      await sleep(wait, undefined, { signal });
    }
    holdOff(interval);
    const outcome = await send();
    // From the answer, since the endpoint counts from when the message arrived.
    holdOff(interval);
    if (outcome.response_status !== 429 || clock.now() - queuedAt > retryWindow) return outcome;
    holdOff(Math.min(outcome.retryAfter ?? 5 * second, longestRetryAfter));
  }
}
