import { type RawBuilder, sql } from 'kysely';
import type { FileFilter } from '../../../../contract/details.js';
import { type Database, startsWith } from '../../../platform/db/index.js';
import { foldTag } from './details.js';

type Condition = RawBuilder<boolean>;

/** With fewer matches than this, sorting them beats walking the workspace's files in order. */
const fewMatches = 10_000;

const all = (conditions: Condition[]): Condition => sql`(${sql.join(conditions, sql` and `)})`;

const tagsOf = ({ tag = [] }: FileFilter): string[] => [tag].flat().map(foldTag);

function typeCondition(given: string): Condition {
  const [family, kind = ''] = given.toLowerCase().split('/');
  return kind === '' || kind === '*'
    ? sql`${startsWith('files.current_mime', `${family}/`)}`
    : sql`files.current_mime = ${`${family}/${kind}`}`;
}

function between(column: string, least: number | undefined, beyond: number | undefined): Condition[] {
  const bounds: Condition[] = [];
  if (least !== undefined) bounds.push(sql`${sql.ref(column)} >= ${least}`);
  if (beyond !== undefined) bounds.push(sql`${sql.ref(column)} < ${beyond}`);
  return bounds.length > 0 ? [all(bounds)] : [];
}

/** One for each of the indexes on type, size and date that the filter can use. */
const columnConditions = ({ type, min_size, max_size, modified_after, modified_before }: FileFilter): Condition[] => [
  ...(type === undefined ? [] : [typeCondition(type)]),
  ...between('files.current_size', min_size, max_size === undefined ? undefined : max_size + 1),
  ...between('files.updated_at', modified_after, modified_before),
];

/** The filter as a condition on a row of `files`; undefined if it lets every file through. */
export function filterCondition(filter: FileFilter): Condition | undefined {
  const hasTag = (folded: string): Condition =>
    sql`exists (select 1 from file_tags where file_tags.file_id = files.id and file_tags.folded = ${folded})`;
  const conditions = [...tagsOf(filter).map(hasTag), ...columnConditions(filter)];
  return conditions.length > 0 ? all(conditions) : undefined;
}

/**
 * A query for `listing_id`s among which are all that pass the filter, from the index that has the fewest. Neither
 * database knows how rare a value is in one workspace, so each index is counted, up to a bound. Undefined where
 * matches are so common that a walk through the workspace soon has a page.
 */
async function narrowestIndex(
  db: Database,
  workspaceId: string,
  filter: FileFilter,
): Promise<RawBuilder<unknown> | undefined> {
  const byTag = tagsOf(filter).map(
    (folded) => sql`select listing_id from file_tags where workspace_id = ${workspaceId} and folded = ${folded}`,
  );
  const listed = sql`workspace_id = ${workspaceId} and trashed_at is null and current_mime <> ''`;
  const byColumn = columnConditions(filter).map(
    (condition) => sql`select listing_id from files where ${listed} and ${condition}`,
  );
  // A tag's index is in the order of the listing already, so it serves however common the tag is.
  let best = byTag[0];
  let fewest = fewMatches;
  for (const ids of byTag.length === 1 && byColumn.length === 0 ? [] : [...byTag, ...byColumn]) {
    const count = sql<number>`(select count(*) from (${ids} limit ${fewest}) as some_files)`;
    const [{ found = 0 } = {}] = await db.report(db.read.selectNoFrom(count.as('found')));
    if (found === fewest) continue;
    fewest = found;
    // The limit makes the database read these first, whatever order the caller asks for.
    best = sql`${ids} limit ${Number.MAX_SAFE_INTEGER}`;
  }
  return best;
}

export interface FilterScope {
  workspaceId: string;
  bucketId?: string | undefined;
  /** A folder, with all below it. */
  prefix?: string;
  /** The `listing_id` that the page follows. */
  after?: string;
  limit: number;
}

/** The ids of a page of the files that pass, oldest first. */
export async function findFiltered(db: Database, scope: FilterScope, filter: FileFilter): Promise<string[]> {
  const { workspaceId, bucketId, prefix, after = '', limit } = scope;
  const narrow = await narrowestIndex(db, workspaceId, filter);
  const position = sql.ref(narrow ? 'narrow.listing_id' : 'files.listing_id');
  const conditions: Condition[] = [
    sql`files.workspace_id = ${workspaceId} and files.listing_id = ${position} and ${position} > ${after}`,
    sql`trashed_at is null and buckets.id = files.bucket_id and buckets.deleted_at is null`,
    filterCondition(filter) ?? sql`true`,
  ];
  // As a plain comparison, it would tempt the database to read the whole bucket by its index and sort that.
  if (bucketId) conditions.push(sql`buckets.id || '' = ${bucketId}`);
  if (prefix) conditions.push(sql`${startsWith('files.key', prefix)}`);
  // SQLite keeps the order of a cross join.
  const page = sql<{ id: string }>`
    select files.id from ${narrow ? sql`(${narrow}) as narrow cross join` : sql``} files cross join buckets
    where ${all(conditions)} order by ${position} limit ${limit}`;
  return (await db.report({ compile: () => page.compile(db.read) })).map(({ id }) => id);
}
