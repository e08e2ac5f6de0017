import { setTimeout as sleep } from 'node:timers/promises';
import { second } from '../clock.js';
import { errorCode, UnavailableError } from '../errors.js';
import { parseRetryAfter } from '../retry-after.js';

/** A store that cannot be reached is given up on soon, so that links fail instead of hanging. */
const unansweredAttempts = 3;
/** How long to go on waiting for a store that answers "later". */
const retryWindow = 30 * second;
const longestBackoff = 5 * second;

interface SdkError {
  name?: string;
  $metadata?: { httpStatusCode?: number };
  $response?: { headers?: Record<string, string> };
}

export const statusOf = (error: unknown): number => (error as SdkError | undefined)?.$metadata?.httpStatusCode ?? 0;

/** S3 sends `RequestTimeout` with the status 400. */
function asksForRetry(error: SdkError): boolean {
  const status = statusOf(error);
  return [408, 429, 500, 502, 503, 504].includes(status) || error.name === 'RequestTimeout';
}

/** Milliseconds until the next attempt, or undefined if there should be none. */
function waitAfter(error: SdkError, attempt: number): number | undefined {
  const jitter = 1 + Math.random();
  if (asksForRetry(error)) {
    const asked = parseRetryAfter(error.$response?.headers?.['retry-after']) ?? 0;
    return Math.max(asked, Math.min(100 * 2 ** attempt * jitter, longestBackoff));
  }
  if (statusOf(error) >= 300 || attempt >= unansweredAttempts) return undefined;
  return (errorCode(error) === 'ECONNREFUSED' ? 50 : 400) * attempt * jitter;
}

/** The SDK neither times nor retries the reading of a body, so both happen here, around the whole call. */
export async function withRetries<Result>(
  call: (options: { abortSignal: AbortSignal }) => Promise<Result>,
  timeout = 30 * second,
): Promise<Result> {
  let giveUpAt: number | undefined;
  for (let attempt = 1; ; attempt++) {
    try {
      return await call({ abortSignal: AbortSignal.timeout(timeout) });
    } catch (error) {
      giveUpAt ??= performance.now() + retryWindow;
      const wait = waitAfter(error as SdkError, attempt);
      if (wait === undefined || performance.now() + wait > giveUpAt) throw new UnavailableError('storage', error);
      await sleep(wait);
    }
  }
}
