import type { FileStat } from '../../../contract/files.js';
import { formatTimestamp } from '../../../contract/time.js';
import type { Reader } from '../../platform/db/index.js';
import { getFile, getRevision } from './queries.js';

export async function statFile(db: Reader, workspaceId: string, assetId: string, number?: number): Promise<FileStat> {
  const file = await getFile(db, workspaceId, assetId, 'Not found');
  const revision = await getRevision(db, file, number, 'Not found');
  return {
    bucketId: file.bucket_id,
    key: file.key,
    id: null,
    objectAssetId: file.id,
    size: revision.byte_size,
    contentType: revision.mime,
    etag: revision.sha256,
    lastModified: formatTimestamp(number === undefined ? file.updated_at : revision.created_at),
    metadata: JSON.parse(revision.metadata),
    metadataStatus: revision.metadata_status,
    assetVersionId: revision.id,
    scanStatus: revision.scan_status,
    scanEngine: revision.scan_engine,
    scanAt: formatTimestamp(revision.scan_at),
    scanDetails: revision.scan_details,
  };
}
