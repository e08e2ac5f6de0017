import { prefixEnd } from '../../../platform/db/index.js';

/** No key is as long as this, so every key sorts before it. */
const afterEveryKey = '\u{10ffff}'.repeat(641);
const firstBatchWithDelimiter = 64;

export interface PageRequest {
  prefix: string;
  delimiter: string;
  /** Only keys and common prefixes after this one are listed. */
  after: string;
  limit: number;
}

/** Keys from `from` up to but without `to`, in order; `limit` of them unless there are no more. */
export type KeySpan = { from: string; to: string; limit: number };

export interface Page<Row> {
  rows: Row[];
  prefixes: string[];
  /** The last key or common prefix, if more follow. */
  next: string | undefined;
}

/** The order of the databases and of S3. JavaScript's own differs beyond U+FFFF. */
export const compareKeys = (a: string, b: string): number => Buffer.compare(Buffer.from(a), Buffer.from(b));

/** Keys hold no control characters, so none sorts between a key and this. PostgreSQL takes no NUL. */
const justAfter = (key: string): string => `${key.split('\0')[0]}\x01`;

/** The common prefix that stands for a key in the listing, if one does. */
export function rollUp(key: string, { prefix, delimiter }: PageRequest): string | undefined {
  const at = delimiter === '' ? -1 : key.indexOf(delimiter, prefix.length);
  return at < 0 ? undefined : key.slice(0, at + delimiter.length);
}

/** One page of a listing. It seeks past each common prefix, so the cost does not grow with what lies under it. */
export async function walkKeys<Row extends { key: string }>(
  request: PageRequest,
  read: (span: KeySpan) => Promise<Row[]>,
): Promise<Page<Row>> {
  const { prefix, after, limit } = request;
  const page: Page<Row> = { rows: [], prefixes: [], next: undefined };
  if (limit === 0 || prefix.includes('\0')) return page;
  const to = prefixEnd(prefix) ?? afterEveryKey;
  const beyond = (key: string) => {
    const common = key.startsWith(prefix) ? rollUp(key, request) : undefined;
    return common === undefined || common.includes('\0') ? justAfter(key) : (prefixEnd(common) ?? afterEveryKey);
  };
  let from = compareKeys(after, prefix) < 0 || after === '' ? prefix : beyond(after);
  let room = limit;
  let last = '';
  for (let wanted = request.delimiter === '' ? limit + 1 : firstBatchWithDelimiter; ; ) {
    const batchSize = Math.min(wanted, room + 1);
    const roomBefore = room;
    const batch = await read({ from, to, limit: batchSize });
    for (const row of batch) {
      const common = rollUp(row.key, request);
      if (common === last) continue;
      if (room-- === 0) return { ...page, next: last };
      if (common === undefined) page.rows.push(row);
      else page.prefixes.push(common);
      last = common ?? row.key;
    }
    if (batch.length < batchSize) return page;
    from = beyond(last);
    // Among large folders, most of a large batch would be read only to be skipped.
    wanted = 4 * (roomBefore - room);
  }
}
