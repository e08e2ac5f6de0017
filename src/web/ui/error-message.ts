import { ApiError, NetworkError } from '../../sdk/errors.js';

/** A sentence for a person, from anything that was thrown. */
export function messageOf(error: unknown): string {
  if (error instanceof NetworkError) return 'The server cannot be reached. Check your connection and try again.';
  if (!(error instanceof Error)) return 'Something went wrong.';
  const message = error.message.replace(/^Validation error: (body|query)\./, 'Check the field ').replace(/\.?$/, '.');
  if (!(error instanceof ApiError)) return message;
  if (error.retryAfter && error.retryAfter <= 120) return `${message} Try again in ${error.retryAfter} s.`;
  return error.status === 500 ? `The server failed. Its log has the cause under request ${error.requestId}.` : message;
}
