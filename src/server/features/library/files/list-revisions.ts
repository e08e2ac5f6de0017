import type { Revision } from '../../../../contract/revisions.js';
import { formatTimestamp } from '../../../../contract/time.js';
import type { Reader } from '../../../platform/db/index.js';
import { findBucket, requireOwn } from '../buckets/index.js';
import { getFile } from './queries.js';

export async function listRevisions(db: Reader, workspaceId: string, assetId: string): Promise<Revision[]> {
  const bucket = await findBucket(db, assetId);
  if (bucket && requireOwn(bucket, workspaceId)) return [];
  const file = await getFile(db, workspaceId, assetId);
  const rows = await db
    .selectFrom('revisions')
    .innerJoin('files', 'files.id', 'revisions.file_id')
    .selectAll('revisions')
    // Read with the revisions, so that exactly one is current even while the file changes.
    .select('current_number')
    .where('file_id', '=', file.id)
    .orderBy('number', 'desc')
    .execute();
  return rows.map((row) => ({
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
  }));
}
