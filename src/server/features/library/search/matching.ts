import { type AliasedRawBuilder, type RawBuilder, type Selectable, sql } from 'kysely';
import { type Database, isSqlite, type Reader, startsWith, type Tables } from '../../../platform/db/index.js';
import { scopeTokenOf } from './fold.js';

type SearchTable = 'search_files' | 'search_events' | 'search_texts';

export interface SearchCriteria {
  /** Folded. */
  needle: string;
  workspaceId: string;
  bucketId: string | undefined;
  limit: number;
  withFolders: boolean;
  /** A condition on a row of `files`. With it, only files are found. */
  filter: RawBuilder<boolean> | undefined;
}

/** More trigrams than this narrow nothing further. */
const mostTrigrams = 24;
/** Occurrences. */
const commonFrom = 5000;

export const inScope = ({ workspaceId, bucketId }: SearchCriteria): RawBuilder<boolean> =>
  sql`hit.workspace_id = ${workspaceId} ${bucketId ? sql`and hit.bucket_id = ${bucketId}` : sql``}`;

/** From 1, in characters. */
export const positionOf = (db: Reader, needle: string): RawBuilder<number> =>
  sql`${sql.raw(isSqlite(db) ? 'instr' : 'strpos')}(hit.folded, ${needle})`;

export const hasTrigrams = (needle: string): boolean => [...needle].length >= 3;

type Hit<Table extends SearchTable, Column> = Pick<
  Selectable<Tables[Table]>,
  Column & keyof Selectable<Tables[Table]>
> & { recency: number };

/**
 * The rows of `table` that hold the needle, as the table `hit`. Where it `hasTrigrams`, ordering by `hit.recency`
 * is cheap. Only `columns` are read, so that an index can stand in for the table.
 */
export async function matching<Table extends SearchTable, Column extends keyof Tables[Table] & string>(
  db: Database,
  table: Table,
  columns: Column[],
  criteria: SearchCriteria,
): Promise<AliasedRawBuilder<Hit<Table, Column>, 'hit'>> {
  const { needle } = criteria;
  const rows = sql`${sql.table(table)} as hit`;
  const selected = sql.join(columns.map((column) => sql.ref(`hit.${column}`)));
  const [holds, ids] = isSqlite(db.read)
    ? [sql`${positionOf(db.read, needle)} > 0`, await candidates(db, table, criteria)]
    : [sql`hit.folded like ${`%${needle.replace(/[\\%_]/g, '\\$&')}%`}`, undefined];
  const select = ids
    ? sql`select ${selected}, candidate.id as recency from (${ids}) as candidate cross join ${rows} on hit.id = candidate.id`
    : sql`select ${selected}, hit.id as recency from ${rows}`;
  return sql<never>`(${select} where ${inScope(criteria)} and ${holds})`.as('hit');
}

/** The ids that SQLite's index offers. Undefined for a short needle so common that a scan soon has enough. */
async function candidates(
  db: Database,
  table: SearchTable,
  { needle, bucketId, workspaceId }: SearchCriteria,
): Promise<RawBuilder<unknown> | undefined> {
  const index = sql.table(`${table}_trigrams`);
  if (hasTrigrams(needle))
    return sql`select rowid as id from ${index} where ${index} match ${trigramQuery(needle, scopeTokenOf(bucketId ?? workspaceId))}`;
  const occurrences = sql`select doc from ${sql.table(`${table}_terms`)} where ${startsWith('term', needle)} limit ${sql.lit(commonFrom)}`;
  const [found] = await db.report(
    db.read.selectNoFrom(sql<number>`(select count(*) from (${occurrences}))`.as('count')),
  );
  return found?.count === commonFrom ? undefined : sql`select distinct doc as id from (${occurrences})`;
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
