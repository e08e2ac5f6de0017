import { sql } from 'kysely';
import type { SearchQuery, SearchResult } from '../../../../contract/search.js';
import { formatTimestamp } from '../../../../contract/time.js';
import { fail } from '../../../http/errors.js';
import type { Database } from '../../../platform/db/index.js';
import { describeEntry } from '../../core/events/index.js';
import type { Services } from '../../feature.js';
import { getBucket } from '../buckets/index.js';
import { filterCondition, findFiltered } from '../details/index.js';
import { describeFiles, findNames } from './find-names.js';
import { fold } from './fold.js';
import { flushIndexQueue } from './index-changes.js';
import { matching, positionOf, type SearchCriteria } from './matching.js';

/** Characters on each side of a match. */
const snippetContext = 80;

export async function searchWorkspace(
  services: Services,
  workspaceId: string,
  { q, scope, bucket_id, limit, folders, ...wanted }: SearchQuery,
): Promise<SearchResult[]> {
  const { db } = services;
  const bucket =
    scope === 'bucket'
      ? await getBucket(db.read, workspaceId, bucket_id || fail(400, 'bucket_id is required when scope=bucket'))
      : undefined;
  const needle = fold(q).trim();
  const filter = filterCondition(wanted);
  const place = { workspaceId, bucketId: bucket?.id };
  if (needle === '') return filter ? describeFiles(db, await findFiltered(db, { ...place, limit }, wanted)) : [];
  // Reading must go on when writing cannot, as on a full disk.
  await flushIndexQueue(services).catch((error) => services.log.warn({ err: error }, 'cannot update the search index'));

  const results: SearchResult[] = [];
  for (const find of bucket || filter ? [findNames, findText] : [findNames, findText, findEvents]) {
    if (results.length === limit) break;
    const criteria = { needle, ...place, filter, withFolders: folders, limit: limit - results.length };
    results.push(...(await find(db, criteria)));
  }
  return results;
}

/** In current revisions that may be served. */
async function findText(db: Database, given: SearchCriteria): Promise<SearchResult[]> {
  const criteria = { ...given, needle: given.needle.replace(/\s+/g, ' ') };
  const position = positionOf(db.read, criteria.needle);
  const context = sql.lit(snippetContext);
  const start = sql`case when ${position} > ${context} then ${position} - ${context} else 1 end`;
  const snippet = sql<string>`substr(hit.text, ${start}, ${sql.lit([...criteria.needle].length + 2 * snippetContext)})`;
  const rows = await db.report(
    db.read
      .selectFrom(await matching(db, 'search_texts', ['revision_id', 'text', 'folded'], criteria))
      .innerJoin('revisions', 'revisions.id', 'hit.revision_id')
      .innerJoin('files', 'files.id', 'revisions.file_id')
      .innerJoin('buckets', 'buckets.id', 'files.bucket_id')
      .select(['files.id', 'files.bucket_id', 'files.name', 'parent', 'key', 'number', snippet.as('snippet')])
      .whereRef('number', '=', 'current_number')
      .where(criteria.filter ?? sql.lit(true))
      .where((eb) => eb('scan_status', 'is', null).or('scan_status', '=', 'clean'))
      .where('trashed_at', 'is', null)
      .where('buckets.deleted_at', 'is', null)
      .orderBy('recency', 'desc')
      .limit(criteria.limit),
  );
  return rows.map((row) => ({
    type: 'content',
    assetId: row.id,
    bucketId: row.bucket_id,
    name: row.name,
    path: row.parent,
    key: row.key,
    version: row.number,
    snippet: row.snippet.trim(),
  }));
}

/** Newest first. Only activity on files and buckets is indexed, since `assets:read` is all that a search needs. */
async function findEvents(db: Database, criteria: SearchCriteria): Promise<SearchResult[]> {
  const rows = await db.report(
    db.read
      .selectFrom(await matching(db, 'search_events', ['entry_id'], criteria))
      .innerJoin('audit_entries', 'audit_entries.id', 'hit.entry_id')
      .select(['audit_entries.id', 'action', 'asset_id', 'asset_name', 'metadata', 'user_id', 'created_at'])
      .$narrowType<{ asset_id: string; asset_name: string }>()
      .orderBy('recency', 'desc')
      .limit(criteria.limit),
  );
  return rows.map((row) => ({
    type: 'event',
    id: row.id,
    action: row.action,
    title: describeEntry(row.action, JSON.parse(row.metadata), row.user_id),
    assetId: row.asset_id,
    name: row.asset_name,
    createdAt: formatTimestamp(row.created_at),
  }));
}
