import { type AliasedRawBuilder, type RawBuilder, type Selectable, sql } from 'kysely';
import { isSqlite, type Reader, type Tables } from '../../platform/db/index.js';
import { markOf } from './fold.js';

type SearchTable = 'search_files' | 'search_events' | 'search_texts';

export interface Wanted {
  /** Folded. */
  needle: string;
  workspaceId: string;
  bucketId: string | undefined;
  limit: number;
}

/** More trigrams than this narrow nothing further. */
const mostTrigrams = 24;

export const inScope = ({ workspaceId, bucketId }: Wanted): RawBuilder<boolean> =>
  sql`hit.workspace_id = ${workspaceId} ${bucketId ? sql`and hit.bucket_id = ${bucketId}` : sql``}`;

/** From 1, in characters. */
export const positionOf = (db: Reader, needle: string): RawBuilder<number> =>
  sql`${sql.raw(isSqlite(db) ? 'instr' : 'strpos')}(hit.folded, ${needle})`;

export const hasTrigrams = (needle: string): boolean => [...needle].length >= 3;

/**
 * The rows of `table` that hold the needle, as the table `hit`. Ordering by `hit.recency` is cheap.
 * Only `columns` are read, so that an index can stand in for the table.
 */
export function matching<Table extends SearchTable, Column extends keyof Tables[Table] & string>(
  db: Reader,
  table: Table,
  columns: Column[],
  wanted: Wanted,
): AliasedRawBuilder<
  Pick<Selectable<Tables[Table]>, Column & keyof Selectable<Tables[Table]>> & { recency: number },
  'hit'
> {
  const { needle, bucketId, workspaceId } = wanted;
  const [rows, index] = [sql`${sql.table(table)} as hit`, sql.table(`${table}_trigrams`)];
  const selected = sql.join(columns.map((column) => sql.ref(`hit.${column}`)));
  const holds = isSqlite(db)
    ? sql`${positionOf(db, needle)} > 0`
    : sql`hit.folded like ${`%${needle.replace(/[\\%_]/g, '\\$&')}%`}`;
  const select =
    isSqlite(db) && hasTrigrams(needle)
      ? sql`select ${selected}, ${index}.rowid as recency from ${index} cross join ${rows} on hit.id = ${index}.rowid
          where ${index} match ${trigramQuery(needle, markOf(bucketId ?? workspaceId))} and`
      : sql`select ${selected}, hit.id as recency from ${rows} where`;
  return sql<never>`(${select} ${inScope(wanted)} and ${holds})`.as('hit');
}

/** Rows that have the mark and all these trigrams, in any order. Quoting leaves no character a meaning. */
function trigramQuery(needle: string, mark: string): string {
  const characters = [...needle];
  const trigrams = [...new Set(characters.slice(2).map((_, start) => characters.slice(start, start + 3).join('')))];
  const stride = Math.ceil(trigrams.length / mostTrigrams);
  return [mark, ...trigrams.filter((_, index) => index % stride === 0)]
    .map((trigram) => `"${trigram.replaceAll('"', '""')}"`)
    .join(' ');
}
