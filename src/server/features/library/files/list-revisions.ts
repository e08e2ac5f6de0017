import type { Revision, RevisionPage } from '../../../../contract/revisions.js';
import { formatTimestamp } from '../../../../contract/time.js';
import { fail } from '../../../http/errors.js';
import { type Long, mapBatches } from '../../../http/long-json.js';
import { type Database, type Reader, total } from '../../../platform/db/index.js';
import { findBucket, requireOwn } from '../buckets/index.js';
import { getFile } from './queries.js';
import type { RevisionRow } from './tables.js';

/** Fewer than this are read at once, without waiting for a scan's turn. */
const shortHistory = 500;

const toRevision = (row: RevisionRow & { current_number: number }): Revision => ({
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
  isCurrent: row.number === row.current_number,
  scanStatus: row.scan_status,
  metadataStatus: row.metadata_status,
  createdAt: formatTimestamp(row.created_at),
});

const newestFirst = (db: Reader, fileId: string) =>
  db
    .selectFrom('revisions')
    .innerJoin('files', 'files.id', 'revisions.file_id')
    .selectAll('revisions')
    // Read with the revisions, so that exactly one is current even while the file changes.
    .select('current_number')
    .where('file_id', '=', fileId)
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
