import type { IncomingHttpHeaders } from 'node:http';
import parseRange from 'range-parser';
import type { ByteRange } from '../platform/blobs/index.js';

export interface Validators {
  /** With its quotes. */
  etag: string;
  /** When the bytes last changed; without it, conditions on dates are ignored. */
  modifiedAt?: number | undefined;
}

/** Whether an `If-Match` or `If-None-Match` list names the tag. People often leave the quotes out. */
export function listsEtag(list: string, etag: string, comparison: 'strong' | 'weak'): boolean {
  return list.split(',').some((entry) => {
    const tag = comparison === 'weak' ? entry.trim().replace(/^W\//, '') : entry.trim();
    return tag === '*' || tag === etag || `"${tag}"` === etag;
  });
}

/** Undefined if either date is missing or unreadable. */
function changedSince(date: string | undefined, modifiedAt: number | undefined): boolean | undefined {
  const since = date === undefined ? Number.NaN : Date.parse(date);
  if (Number.isNaN(since) || modifiedAt === undefined) return undefined;
  return Math.floor(modifiedAt / 1000) * 1000 > since;
}

/** The status that ends a GET or HEAD early, in the order of RFC 9110 §13.2.2. */
export function failedCondition(headers: IncomingHttpHeaders, { etag, modifiedAt }: Validators): 304 | 412 | undefined {
  const match = headers['if-match'];
  const noneMatch = headers['if-none-match'];
  if (match ? !listsEtag(match, etag, 'strong') : changedSince(headers['if-unmodified-since'], modifiedAt)) return 412;
  const unchanged = noneMatch
    ? listsEtag(noneMatch, etag, 'weak')
    : changedSince(headers['if-modified-since'], modifiedAt) === false;
  return unchanged ? 304 : undefined;
}

/** The one range to send. Several ranges, other units, bad syntax and a stale `If-Range` get the whole (§14.2). */
export function requestedRange(
  headers: IncomingHttpHeaders,
  size: number,
  { etag, modifiedAt }: Validators,
): ByteRange | 'unsatisfiable' | undefined {
  const [, first, last] = /^bytes=\s*(\d*)-(\d*)\s*$/i.exec(headers.range ?? '') ?? [];
  if (!(first || last) || (first && last && Number(last) < Number(first))) return undefined;
  const condition = headers['if-range'];
  const modified = modifiedAt === undefined ? undefined : new Date(modifiedAt).toUTCString();
  if (condition !== undefined && condition !== etag && condition !== modified) return undefined;
  // A suffix longer than the file means all of it (§14.1.2), which the parser would refuse.
  const ranges = parseRange(size, `bytes=${first}-${first ? last : Math.min(Number(last), size)}`);
  return typeof ranges === 'number' ? 'unsatisfiable' : ranges[0];
}
