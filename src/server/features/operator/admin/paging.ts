import { type Expression, sql } from 'kysely';

/** Matches part of a column whatever the case of its ASCII letters, and gives `%` and `_` no meaning. */
export const contains = (column: string, part: string): Expression<boolean> =>
  sql<boolean>`lower(${sql.ref(column)}) like ${`%${part.replace(/[A-Z]/g, (letter) => letter.toLowerCase()).replace(/[!%_]/g, '!$&')}%`} escape '!'`;

/** Takes up to `limit + 1` items in the order of their ids. */
export function toPage<Item extends { id: string }>(
  found: Item[],
  limit: number,
): { items: Item[]; nextCursor: string | null } {
  const items = found.slice(0, limit);
  return { items, nextCursor: found.length > limit ? (items.at(-1)?.id ?? null) : null };
}
