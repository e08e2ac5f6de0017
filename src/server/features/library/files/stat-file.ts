import type { FileStat, ImageMetadata, KeyStat } from '../../../../contract/files.js';
import { formatTimestamp } from '../../../../contract/time.js';
import { fail } from '../../../http/errors.js';
import type { Reader } from '../../../platform/db/index.js';
import { type BucketRow, getBucket } from '../buckets/index.js';
import { detailsOf } from '../details/index.js';
import { mediaFactsOf } from '../media-facts/index.js';
import { effectiveVisibility, findFileByKey, getFile, getRevision } from './queries.js';

export async function statFile(db: Reader, workspaceId: string, assetId: string, number?: number): Promise<FileStat> {
  const file = await getFile(db, workspaceId, assetId, 'Not found');
  const revision = await getRevision(db, file, number, 'Not found');
  const bucket = await getBucket(db, workspaceId, file.bucket_id, 'Not found');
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
    visibility: file.visibility,
    effectiveVisibility: effectiveVisibility(file.visibility, bucket.is_private),
    focalPoint: file.focal_x === null || file.focal_y === null ? null : { x: file.focal_x, y: file.focal_y },
    ...(await detailsOf(db, file.id)),
    ...(await mediaFactsOf(db, revision)),
  };
}

export async function statKey(
  db: Reader,
  bucket: BucketRow,
  { key, exif }: { key: string; exif: boolean },
): Promise<KeyStat> {
  const file = (await findFileByKey(db, bucket.id, key)) ?? fail(404, 'Not found');
  const revision = await getRevision(db, file, undefined, 'Not found');
  const image: ImageMetadata | undefined = exif ? JSON.parse(revision.metadata).image : undefined;
  return {
    key: file.key,
    id: file.listing_id,
    objectAssetId: file.id,
    size: revision.byte_size,
    contentType: revision.mime,
    etag: revision.sha256,
    lastModified: formatTimestamp(file.updated_at),
    metadata: image
      ? { ...image.exif, image_width: image.width, image_height: image.height, image_format: image.format }
      : {},
    ...(await detailsOf(db, file.id)),
    ...(await mediaFactsOf(db, revision)),
  };
}
