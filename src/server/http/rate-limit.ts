import type { ErrorCode } from '../../contract/error-codes.js';
import type { Rate } from '../platform/rate-limits/index.js';
import { ApiError } from './errors.js';

type Figures = Omit<Rate, 'allowed'>;

export const rateHeaders = ({ limit, remaining, resetAt }: Figures): Record<string, string> => ({
  'X-RateLimit-Limit': String(limit),
  'X-RateLimit-Remaining': String(remaining),
  'X-RateLimit-Reset': String(Math.ceil(resetAt / 1000)),
});

/** The headers of every 429. */
export const retryHeaders = (rate: Figures): Record<string, string> => ({
  ...rateHeaders(rate),
  'Retry-After': String(rate.resetIn),
});

export function rateLimitError(rate: Figures, code: ErrorCode = 'rate_limit_exceeded'): ApiError {
  const message = `Rate limit exceeded. Try again in ${rate.resetIn} seconds.`;
  return new ApiError(429, { code, message, limit: rate.limit, retryAfter: rate.resetIn }, retryHeaders(rate));
}

/** For `requireRate(await limiter.hit(rule, subject))`. */
export function requireRate(rate: Rate, code?: ErrorCode): void {
  if (!rate.allowed) throw rateLimitError(rate, code);
}
