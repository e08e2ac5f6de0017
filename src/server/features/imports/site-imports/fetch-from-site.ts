import { STATUS_CODES } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { hour, second } from '../../../platform/clock.js';
import type { OutboundOptions, OutboundResponse } from '../../../platform/outbound/index.js';
import type { Services } from '../../feature.js';
import { SiteError, withTimeLimit } from './time-limit.js';

export const maxRedirects = 8;
/** To one site, by one scan or import. */
export const requestsAtOnce = 4;
const maxRetries = 2;
const longestPause = 30 * second;

export interface SiteRequest extends Pick<OutboundOptions, 'method' | 'maxBytes' | 'redirects'> {
  signal: AbortSignal;
  /** For the whole exchange, unless the reader renews it. */
  seconds?: number;
  /** Gives a busy site no second try. */
  once?: boolean;
}

/** How long a busy site asks to be left alone; undefined for any other answer. */
function pauseAskedBy({ status, headers }: OutboundResponse): number | undefined {
  const asked = /^\d+$/.test(headers['retry-after'] ?? '') ? Number(headers['retry-after']) * second : undefined;
  if (status === 429) return asked ?? 2 * second;
  return status === 503 ? asked : undefined;
}

/** Every request of a scan or an import. The outbound client checks the address, and each redirect again. */
export async function fetchFromSite<Result>(
  { outbound, clock }: Services,
  url: string,
  { signal: outer, seconds = 15, once, ...options }: SiteRequest,
  read: (response: OutboundResponse, renew: () => void) => Promise<Result> | Result,
): Promise<Result> {
  const limit = { milliseconds: seconds * second, problem: `No complete answer in ${seconds} seconds` };
  const usual = { redirects: maxRedirects, plainHttp: true, timeout: 6 * hour, headers: { Accept: '*/*' } };
  for (let retries = once ? 0 : maxRetries; ; retries--) {
    const outcome = await withTimeLimit(clock, limit, outer, async (signal, renew) => {
      const response = await outbound.request(url, { ...usual, ...options, signal });
      try {
        const pause = pauseAskedBy(response);
        if (retries > 0 && pause !== undefined && pause <= longestPause) return { pause };
        return { result: await read(response, renew) };
      } finally {
        response.discard();
      }
    });
    if (outcome.pause === undefined) return outcome.result;
    await sleep(outcome.pause, undefined, { signal: outer });
  }
}

export const statusProblem = (status: number): string | null =>
  status >= 200 && status < 300 ? null : `The site answered ${status} ${STATUS_CODES[status] ?? ''}`.trim();

export function requireSuccess({ status }: OutboundResponse): void {
  const problem = statusProblem(status);
  if (problem) throw new SiteError(problem);
}

export const contentTypeOf = ({ headers }: OutboundResponse): string | null =>
  /^\s*([\w.+-]{1,100}\/[\w.+-]{1,100})/.exec(headers['content-type'] ?? '')?.[1]?.toLowerCase() ?? null;

/** Null where the site does not say, or counts compressed bytes. */
export function sizeOf({ headers }: OutboundResponse): number | null {
  const isPlain = (headers['content-encoding'] ?? 'identity') === 'identity';
  return isPlain && /^\d{1,15}$/.test(headers['content-length'] ?? '') ? Number(headers['content-length']) : null;
}
