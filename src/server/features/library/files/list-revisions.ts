import { sql } from 'kysely';
import type { Revision, RevisionPage } from '../../../../contract/revisions.js';
import { formatTimestamp } from '../../../../contract/time.js';
import { fail } from '../../../http/errors.js';
import { type Long, mapBatches } from '../../../http/long-json.js';
import { type Database, type Reader, total } from '../../../platform/db/index.js';
import { findBucket, requireOwn } from '../buckets/index.js';
import { commitActions } from './announce.js';
import { getFile } from './queries.js';
import type { RevisionRow } from './tables.js';

/** Fewer than this are read at once, without waiting for a scan's turn. */
const shortHistory = 500;

type Listed = RevisionRow & { current_number: number } & Record<'author_name' | 'user_id' | 'key_id', string | null>;

const toRevision = (row: Listed): Revision => ({
  versionNumber: row.number,
  id: row.id,
  storageKey: row.blob_id,
  byteSize: row.byte_size,
  width: row.width,
  height: row.height,
  mime: row.mime,
  hash: row.sha256,
  label: row.label,
  note: row.note,
  createdBy: row.created_by,
  author: row.author_name === null ? null : { name: row.author_name, userId: row.user_id, keyId: row.key_id },
  isCurrent: row.number === row.current_number,
  scanStatus: row.scan_status,
  metadataStatus: row.metadata_status,
  createdAt: formatTimestamp(row.created_at),
});

/**
 * The audit entry of a revision's commit, which knows the author where `created_by` is empty, as for keys and batch uploads.
 * Ids sort by time, so it is nearly always the first entry that the index gives.
 */
const commitEntryId = sql<string>`(
  select id from audit_entries
  where workspace_id = revisions.workspace_id and coalesce(file_id, asset_id) = revisions.file_id and id > revisions.id
    and action in (${sql.join([...commitActions, 'asset.revision_withhold'])})
    and replace(metadata, '}', ',') like '{"version":' || revisions.number || ',%'
  order by id limit 1)`;

const newestFirst = (db: Reader, fileId: string) =>
  db
    .selectFrom('revisions')
    .innerJoin('files', 'files.id', 'revisions.file_id')
    .leftJoin('audit_entries as entry', (join) => join.on('entry.id', '=', commitEntryId))
    .leftJoin('users', 'users.id', 'entry.user_id')
    .leftJoin('api_keys', 'api_keys.id', 'entry.key_id')
    .leftJoin('s3_keys', 's3_keys.id', 'entry.key_id')
    .selectAll('revisions')
    .select([
      'entry.user_id',
      'entry.key_id',
      (eb) => eb.fn.coalesce('users.name', 'api_keys.name', 's3_keys.name').as('author_name'),
    ])
    // Read with the revisions, so that exactly one is current even while the file changes.
    .select('current_number')
    .where('revisions.file_id', '=', fileId)
    .orderBy('number', 'desc');

export async function listRevisions(db: Database, workspaceId: string, assetId: string): Promise<Long<Revision[]>> {
  const bucket = await findBucket(db.read, assetId);
  if (bucket && requireOwn(bucket, workspaceId)) return [];
  const all = newestFirst(db.read, (await getFile(db.read, workspaceId, assetId)).id);
  const rows = await all.limit(shortHistory).execute();
  return rows.length < shortHistory ? rows.map(toRevision) : mapBatches(db.scan(all), toRevision);
}

export async function pageOfRevisions(
  db: Database,
  workspaceId: string,
  assetId: string,
  { limit, before }: { limit: number; before?: number | undefined },
): Promise<RevisionPage> {
  const file = await getFile(db.read, workspaceId, assetId);
  const all = newestFirst(db.read, file.id);
  const rows = await (before === undefined ? all : all.where('number', '<', before)).limit(limit + 1).execute();
  const items = rows.slice(0, limit).map(toRevision);
  const current =
    items.find(({ isCurrent }) => isCurrent) ??
    toRevision(
      (await all.whereRef('number', '=', 'current_number').executeTakeFirst()) ?? fail(404, 'Asset not found'),
    );
  const sums = db.read
    .selectFrom('revisions')
    .select((eb) => [eb.fn.countAll<number>().as('total'), total('byte_size').as('totalBytes')])
    .where('file_id', '=', file.id);
  const [totals = { total: 0, totalBytes: 0 }] = await (file.last_number < shortHistory
    ? sums.execute()
    : db.report(sums));
  return { items, current, ...totals, nextBefore: rows.length > limit ? (items.at(-1)?.versionNumber ?? null) : null };
}
