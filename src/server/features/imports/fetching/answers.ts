import { STATUS_CODES } from 'node:http';
import type { OutboundResponse } from '../../../platform/outbound/index.js';
import { parseRetryAfter } from '../../../platform/retry-after.js';
import { isWebPage } from './addresses.js';
import { BusyError, SourceError } from './errors.js';

export const pauseAskedBy = ({ headers }: OutboundResponse): number | undefined =>
  parseRetryAfter(headers['retry-after']);

export const statusProblem = (status: number, server = 'The site'): string | null =>
  status >= 200 && status < 300 ? null : `${server} answered ${status} ${STATUS_CODES[status] ?? ''}`.trim();

/** Throws an error whose kind says whether to wait, to ask again or to give up. */
export function requireSuccess(response: OutboundResponse, problem = statusProblem(response.status)): void {
  if (!problem) return;
  const { status } = response;
  const pause = pauseAskedBy(response);
  if (status === 429 || (status === 503 && pause !== undefined)) throw new BusyError(problem, pause);
  throw new SourceError(problem, [408, 500, 502, 503, 504].includes(status));
}

export const contentTypeOf = ({ headers }: OutboundResponse): string | null =>
  /^\s*([\w.+-]{1,100}\/[\w.+-]{1,100})/.exec(headers['content-type'] ?? '')?.[1]?.toLowerCase() ?? null;

/** Null where the site does not say, or counts compressed bytes. */
export function sizeOf({ headers }: OutboundResponse): number | null {
  const isPlain = (headers['content-encoding'] ?? 'identity') === 'identity';
  return isPlain && /^\d{1,15}$/.test(headers['content-length'] ?? '') ? Number(headers['content-length']) : null;
}

/** Many sites answer 200 with a page where a file is missing. A browser saves an attachment whatever its type. */
export function problemWithFile(response: OutboundResponse): string | null {
  const isPage =
    isWebPage(contentTypeOf(response)) && !/^\s*attachment/i.test(response.headers['content-disposition'] ?? '');
  return statusProblem(response.status) ?? (isPage ? 'The site answered with a web page, not a file' : null);
}
