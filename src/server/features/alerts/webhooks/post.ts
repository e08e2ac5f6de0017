import { second } from '../../../platform/clock.js';
import { OutboundError } from '../../../platform/outbound/index.js';
import { parseRetryAfter } from '../../../platform/retry-after.js';
import type { Services } from '../../feature.js';

/** Compact, with the keys of every object in order. */
export const sortedJson = (value: unknown): string =>
  JSON.stringify(value, (_key, inner) =>
    inner && typeof inner === 'object' && !Array.isArray(inner)
      ? Object.fromEntries(Object.entries(inner).sort(([a], [b]) => (a < b ? -1 : 1)))
      : inner,
  );

export interface Outcome {
  response_status: number | null;
  /** Null for a 2xx answer. */
  error: string | null;
  /** The milliseconds that the answer's `Retry-After` asks for. */
  retryAfter?: number | undefined;
}

/** One attempt: ten seconds, no redirects. */
export async function postJson(
  { outbound, clock }: Services,
  url: string,
  body: string,
  { headers, signal }: { headers?: Record<string, string> | undefined; signal?: AbortSignal | undefined },
): Promise<Outcome> {
  try {
    const response = await outbound.request(url, {
      method: 'POST',
      headers: { 'Content-Type': 'application/json', 'User-Agent': 'Holdfast-Webhooks/1.0', ...headers },
      body,
      timeout: 10 * second,
      signal,
    });
    response.discard();
    const { status } = response;
    const advice = status >= 300 && status < 400 ? '; redirects are not followed' : '';
    const error = status >= 200 && status < 300 ? null : `HTTP ${status}${advice}`;
    return {
      response_status: status,
      error,
      retryAfter: parseRetryAfter(response.headers['retry-after'], clock.now()),
    };
  } catch (error) {
    if (!(error instanceof OutboundError)) throw error;
    return { response_status: null, error: error.message };
  }
}
