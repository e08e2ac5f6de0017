import { sql } from 'kysely';
import type { Visibility } from '../../../../contract/files.js';
import type { ScanStatus } from '../../../../contract/revisions.js';
import type { StoredBlob } from '../../../platform/blobs/index.js';
import { prepared, type Reader } from '../../../platform/db/index.js';
import type { BucketRow } from '../../library/buckets/index.js';
import { detailsColumn } from '../../library/details/index.js';
import type { VersionRow } from '../../library/files/index.js';
import type { Visit } from '../call.js';
import { hashesOf } from '../payload/payload.js';
import { refuse, S3Error } from '../protocol/errors.js';
import { canExist, fileKeyOf, isMarkerKey } from './keys.js';
import { hasLog, versionIdOf } from './versions.js';

/** A revision or a folder marker. Its `id` is that of the blob. */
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
  /** Set where it was read from the log of a versioned bucket. */
  version_id?: string;
  isNoncurrent?: boolean;
}

type Address = { bucketId: string; key: string };

const contentColumns = [
  'blobs.id',
  'blobs.size',
  'blobs.md5',
  'blobs.sha256',
  'wrapped_key',
  'file_id',
  'visibility',
  'mime',
  'attributes',
  'scan_status',
] as const;

const currentRevision = prepared((db, { bucketId, key }: Address) =>
  db
    .selectFrom('files')
    .innerJoin('revisions', (join) => join.onRef('file_id', '=', 'files.id').onRef('number', '=', 'current_number'))
    .innerJoin('blobs', 'blobs.id', 'revisions.blob_id')
    .select([...contentColumns, 'revisions.id as revision_id', 'files.updated_at as modified_at', detailsColumn])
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

const selectVersions = (db: Reader, { bucketId, key }: Address) =>
  db
    .selectFrom('object_versions as version')
    .leftJoin('revisions', 'revisions.id', 'version.revision_id')
    .leftJoin('files', 'files.id', 'revisions.file_id')
    .leftJoin('blobs', 'blobs.id', 'revisions.blob_id')
    .selectAll('version')
    .select([...contentColumns, detailsColumn])
    .select(
      sql<number>`(select max(rank) from object_versions where bucket_id = version.bucket_id and key = version.key)`.as(
        'top_rank',
      ),
    )
    .where('version.bucket_id', '=', bucketId)
    .where('version.key', '=', key);

const latestVersion = prepared((db, address: Address) => selectVersions(db, address).orderBy('rank', 'desc').limit(1));

const namedVersion = prepared((db, address: Address & { versionId: string }) =>
  selectVersions(db, address).where('version_id', '=', address.versionId),
);

/** An entry of a key's log, the latest unless one is named. A delete marker has no object. */
export async function findVersion(
  db: Reader,
  bucketId: string,
  key: string,
  versionId: string | undefined,
): Promise<{ version: VersionRow; object: S3Object | undefined } | undefined> {
  if (!canExist(key)) return undefined;
  const [row] = await (versionId === undefined
    ? latestVersion(db, { bucketId, key })
    : namedVersion(db, { bucketId, key, versionId }));
  if (!row) return undefined;
  const object =
    row.revision_id === null ? undefined : ({ ...row, isNoncurrent: row.rank !== row.top_rank } as S3Object);
  return { version: row, object };
}

export interface ObjectName {
  key: string;
  versionId?: string | undefined;
}

/** The object or version that the request names, unless `name` gives another. */
export async function requireObject(
  { services, request }: Visit,
  bucket: BucketRow,
  db: Reader = services.db.read,
  { key: Key, versionId }: ObjectName = { key: request.key, versionId: versionIdOf(request) },
): Promise<S3Object> {
  const missing = () =>
    versionId && versionId !== 'null'
      ? refuse('NoSuchVersion', undefined, { Key, VersionId: versionId })
      : refuse('NoSuchKey', undefined, { Key });
  if (!hasLog(bucket, Key)) {
    return ((versionId ?? 'null') === 'null' ? await findObject(db, bucket.id, Key) : undefined) ?? missing();
  }
  const { version, object } = (await findVersion(db, bucket.id, Key, versionId)) ?? missing();
  if (object) return object;
  const headers = { 'x-amz-delete-marker': 'true', 'x-amz-version-id': version.version_id };
  if (versionId === undefined) throw new S3Error('NoSuchKey', undefined, { Key }, headers);
  const markerHeaders = { ...headers, Allow: 'DELETE', 'Last-Modified': new Date(version.modified_at).toUTCString() };
  throw new S3Error(
    'MethodNotAllowed',
    undefined,
    { Method: request.method, ResourceType: 'DeleteMarker' },
    markerHeaders,
  );
}

/** Bytes that still wait for their scan may be read. */
export function requireUninfected(object: S3Object): S3Object {
  return object.scan_status === 'infected' ? refuse('AccessDenied', 'The object is blocked: it holds malware') : object;
}
