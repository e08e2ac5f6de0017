import { type Expression, type RawBuilder, type SelectQueryBuilder, SqliteAdapter, sql } from 'kysely';
import { errorCode } from '../errors.js';
import type { Reader } from './types.js';

export const isSqlite = (db: Reader): boolean => db.getExecutor().adapter instanceof SqliteAdapter;

/** Holds the selected rows until the transaction ends. SQLite's single writer already does. */
export function lockRows<Db, Table extends keyof Db, Row>(
  db: Reader,
  query: SelectQueryBuilder<Db, Table, Row>,
  { skipLocked = false } = {},
): SelectQueryBuilder<Db, Table, Row> {
  if (isSqlite(db)) return query;
  return skipLocked ? query.forNoKeyUpdate().skipLocked() : query.forNoKeyUpdate();
}

/** The least string above every string that starts with `prefix`, in UTF-8 byte order; null if there is none. */
export function prefixEnd(prefix: string): string | null {
  const points = Array.from(prefix, (character) => character.codePointAt(0) as number);
  while (points.at(-1) === 0x10ffff) points.pop();
  const last = points.pop();
  if (last === undefined) return null;
  return String.fromCodePoint(...points, last === 0xd7ff ? 0xe000 : last + 1);
}

/** A prefix match that uses the column's index and gives `%` and `_` no meaning. */
export function startsWith(column: string, prefix: string): Expression<boolean> {
  const ref = sql.ref(column);
  const end = prefixEnd(prefix);
  return end === null ? sql<boolean>`${ref} >= ${prefix}` : sql<boolean>`(${ref} >= ${prefix} and ${ref} < ${end})`;
}

/** Zero for no rows. */
export const total = (column: string): RawBuilder<number> => sql<number>`coalesce(sum(${sql.ref(column)}), 0)`;

export const isUniqueViolation = (error: unknown): boolean =>
  ['23505', 'SQLITE_CONSTRAINT_UNIQUE', 'SQLITE_CONSTRAINT_PRIMARYKEY'].includes(errorCode(error) ?? '');
