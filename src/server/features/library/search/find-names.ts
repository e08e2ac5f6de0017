import { sql } from 'kysely';
import type { SearchResult } from '../../../../contract/search.js';
import { type Database, startsWith } from '../../../platform/db/index.js';
import { effectiveVisibility } from '../files/index.js';
import { fold } from './fold.js';
import { hasTrigrams, inScope, matching, type SearchCriteria } from './matching.js';

/** Of the files that only contain the query, this many are ranked, the most recently named first. */
const mostCandidates = 300;
/** Folders that are compared with the query, the shortest names first. */
const mostFolders = 5000;

/** Exact names, then names that start with the needle, then names that hold it, then paths, details and slugs that do. */
export async function findNames(db: Database, criteria: SearchCriteria): Promise<SearchResult[]> {
  const buckets = criteria.bucketId || criteria.filter ? [] : await findBuckets(db, criteria);
  const folders = criteria.withFolders && !criteria.filter ? await findFolders(db, criteria) : [];
  const found = [...buckets, ...folders, ...(await findFiles(db, criteria))];
  const rank = (name: string) =>
    name === criteria.needle ? 0 : name.startsWith(criteria.needle) ? 1 : name.includes(criteria.needle) ? 2 : 3;
  return found
    .map((result) => ({ result, rank: rank(fold(result.name)) }))
    .sort((a, b) => a.rank - b.rank)
    .slice(0, criteria.limit)
    .map(({ result }) => result);
}

async function findBuckets(db: Database, { workspaceId, needle }: SearchCriteria): Promise<SearchResult[]> {
  const buckets = await db.report(
    db.read
      .selectFrom('buckets')
      .select(['id', 'name', 'slug'])
      .where('workspace_id', '=', workspaceId)
      .where('deleted_at', 'is', null)
      .orderBy('name'),
  );
  return buckets
    .filter(({ name, slug }) => [name, slug ?? ''].some((text) => fold(text).includes(needle)))
    .map(({ id, name, slug }) => ({ type: 'bucket', bucketId: id, name, slug }));
}

/** SQL folds only ASCII, so it narrows by the needle's ASCII characters, and the rest is compared here. */
async function findFolders(db: Database, { workspaceId, bucketId, needle }: SearchCriteria): Promise<SearchResult[]> {
  const pattern = `%${needle}%`.replace(/[^a-z0-9 .-]+/g, '%');
  const name = sql<string>`substr(path, length(parent) + 1, length(path) - length(parent) - 1)`;
  const folders = await db.report(
    db.read
      .selectFrom('buckets')
      .innerJoin('folders', 'folders.bucket_id', 'buckets.id')
      .select(['bucket_id as bucketId', 'path', name.as('name')])
      .where('workspace_id', '=', workspaceId)
      .where('deleted_at', 'is', null)
      .where((eb) => (bucketId ? eb('buckets.id', '=', bucketId) : eb.lit(true)))
      .where(sql`lower(${name})`, 'like', pattern)
      .orderBy(sql`length(path) - length(parent)`)
      .orderBy('path')
      .limit(mostFolders),
  );
  return folders.filter(({ name }) => fold(name).includes(needle)).map((folder) => ({ type: 'folder', ...folder }));
}

async function findFiles(db: Database, criteria: SearchCriteria): Promise<SearchResult[]> {
  const { needle, limit, filter } = criteria;
  const passes = filter
    ? sql<boolean>`exists (select 1 from files where files.id = hit.file_id and ${filter})`
    : sql.lit(true);
  // In the order of the index, an exact name comes before every name that starts with it.
  const byName = db.read
    .selectFrom('search_files as hit')
    .select('hit.id')
    .where(inScope(criteria))
    .where(passes)
    .where(startsWith('hit.folded_name', needle));
  const hits = await db.report(byName.orderBy('hit.folded_name').limit(limit));
  if (hits.length < limit) {
    const anywhere = db.read
      .selectFrom(await matching(db, 'search_files', filter ? ['id', 'file_id'] : ['id'], criteria))
      .select('hit.id')
      .where(passes);
    hits.push(
      ...(await db.report(
        (hasTrigrams(needle) ? anywhere.orderBy('recency', 'desc') : anywhere).limit(mostCandidates),
      )),
    );
  }
  if (hits.length === 0) return [];
  const ids = hits.map((hit) => hit.id);
  const found = await db.report(db.read.selectFrom('search_files').select('file_id').where('id', 'in', ids));
  return describeFiles(
    db,
    found.map((hit) => hit.file_id),
  );
}

/** By name. */
export async function describeFiles(db: Database, fileIds: string[]): Promise<SearchResult[]> {
  if (fileIds.length === 0) return [];
  const files = await db.report(
    db.read
      .selectFrom('files')
      .leftJoin('search_files', 'files.id', 'search_files.file_id')
      .innerJoin('buckets', 'buckets.id', 'files.bucket_id')
      .select(['files.id', 'files.bucket_id', 'files.name', 'parent', 'key', 'visibility', 'is_private'])
      .where('files.id', 'in', fileIds)
      .where('trashed_at', 'is', null)
      .where('buckets.deleted_at', 'is', null)
      .orderBy('folded_name')
      .orderBy('key'),
  );
  return files.map((file) => ({
    type: 'object',
    assetId: file.id,
    bucketId: file.bucket_id,
    name: file.name,
    path: file.parent,
    key: file.key,
    visibility: effectiveVisibility(file.visibility, file.is_private),
  }));
}
