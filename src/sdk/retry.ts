import { ApiError, NetworkError } from './errors.js';

export interface RetryPolicy {
  /** Tries after the first. */
  retries: number;
  /** A longer `Retry-After`, as of a daily or monthly limit, is thrown instead of waited for. */
  maxWaitSeconds: number;
  /** Called before each wait. */
  onRetry?(error: ApiError | NetworkError, waitMilliseconds: number): void;
}

export const defaultRetryPolicy: RetryPolicy = { retries: 4, maxWaitSeconds: 60 };

const passingFaults = [500, 502, 503, 504];

export function sleep(milliseconds: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const abort = () => {
      clearTimeout(timer);
      reject(signal?.reason);
    };
    const timer = setTimeout(() => {
      signal?.removeEventListener('abort', abort);
      resolve();
    }, milliseconds);
    signal?.addEventListener('abort', abort, { once: true });
  });
}

/** Milliseconds to wait before the next try, or undefined if another would not help or might do harm. */
function waitFor(error: ApiError | NetworkError, failures: number, repeatable: boolean): number | undefined {
  const backoff = Math.min(250 * 2 ** failures, 15_000) * (0.75 + Math.random() / 2);
  if (error instanceof NetworkError) return repeatable ? backoff : undefined;
  const asked = error.retryAfter === undefined ? undefined : error.retryAfter * 1000;
  // A request that met a rate limit was not carried out, so even a write may go again.
  if (error.status === 429) return asked;
  return repeatable && passingFaults.includes(error.status) ? Math.max(backoff, asked ?? 0) : undefined;
}

/** `repeatable` says that doing the work twice does no harm. */
export async function withRetries<T>(
  policy: RetryPolicy,
  { repeatable, signal }: { repeatable: boolean; signal?: AbortSignal },
  attempt: (failures: number) => Promise<T>,
): Promise<T> {
  for (let failures = 0; ; failures++) {
    try {
      return await attempt(failures);
    } catch (error) {
      signal?.throwIfAborted();
      if (!(error instanceof ApiError || error instanceof NetworkError)) throw error;
      const wait = failures < policy.retries ? waitFor(error, failures, repeatable) : undefined;
      if (wait === undefined || wait > policy.maxWaitSeconds * 1000) throw error;
      policy.onRetry?.(error, wait);
      await sleep(wait, signal);
    }
  }
}
