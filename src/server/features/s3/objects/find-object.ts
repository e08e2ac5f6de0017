import type { Visibility } from '../../../../contract/files.js';
import type { ScanStatus } from '../../../../contract/revisions.js';
import type { StoredBlob } from '../../../platform/blobs/index.js';
import { prepared, type Reader } from '../../../platform/db/index.js';
import type { BucketRow } from '../../library/buckets/index.js';
import { detailsColumn } from '../../library/details/index.js';
import type { Call } from '../call.js';
import { hashesOf } from '../payload/payload.js';
import { refuse } from '../protocol/errors.js';
import { canExist, fileKeyOf, isMarkerKey } from './keys.js';

/** A file's current revision or a folder marker. Its `id` is that of the blob. */
export interface S3Object extends StoredBlob {
  /** Null for an empty folder marker, which has no blob to read either. */
  revision_id: string | null;
  file_id: string | null;
  visibility: Visibility;
  /** JSON: the file's tags and other details. */
  details: string | null;
  mime: string;
  attributes: string | null;
  scan_status: ScanStatus;
  modified_at: number;
}

type Address = { bucketId: string; key: string };

const currentRevision = prepared((db, { bucketId, key }: Address) =>
  db
    .selectFrom('files')
    .innerJoin('revisions', (join) => join.onRef('file_id', '=', 'files.id').onRef('number', '=', 'current_number'))
    .innerJoin('blobs', 'blobs.id', 'revisions.blob_id')
    .select(['blobs.id', 'blobs.size', 'blobs.md5', 'blobs.sha256', 'wrapped_key', 'revisions.id as revision_id'])
    .select([
      'file_id',
      'visibility',
      'mime',
      'attributes',
      'scan_status',
      'files.updated_at as modified_at',
      detailsColumn,
    ])
    .where('bucket_id', '=', bucketId)
    .where('key', '=', key)
    .where('trashed_at', 'is', null),
);

const markedFolder = prepared((db, { bucketId, key }: Address) =>
  db
    .selectFrom('folders')
    .select(['created_at', 'attributes'])
    .where('bucket_id', '=', bucketId)
    .where('path', '=', key)
    .where('is_explicit', '=', 1),
);

export const emptyBlob = { id: '', size: 0, wrapped_key: null, ...hashesOf(Buffer.alloc(0)) };

export async function findObject(db: Reader, bucketId: string, key: string): Promise<S3Object | undefined> {
  if (!canExist(key)) return undefined;
  if (!isMarkerKey(key)) return (await currentRevision(db, { bucketId, key }))[0];
  const [folder] = await markedFolder(db, { bucketId, key });
  if (!folder) return undefined;
  const [content] = await currentRevision(db, { bucketId, key: fileKeyOf(key) });
  const marker = {
    ...emptyBlob,
    revision_id: null,
    file_id: null,
    details: null,
    visibility: 'inherit' as const,
    mime: 'application/x-directory',
    attributes: folder.attributes,
    scan_status: null,
  };
  return content ?? { ...marker, modified_at: folder.created_at };
}

export async function requireObject(
  { services, request }: Call,
  bucket: BucketRow,
  db: Reader = services.db.read,
  key = request.key,
): Promise<S3Object> {
  return (await findObject(db, bucket.id, key)) ?? refuse('NoSuchKey', undefined, { Key: key });
}

/** Bytes that still wait for their scan may be read. */
export function requireUninfected(object: S3Object): S3Object {
  return object.scan_status === 'infected' ? refuse('AccessDenied', 'The object is blocked: it holds malware') : object;
}
