import { sql } from 'kysely';
import type { Visibility } from '../../../../contract/files.js';
import type { ScanStatus } from '../../../../contract/revisions.js';
import type { StoredBlob } from '../../../platform/blobs/index.js';
import { prepared, type Reader } from '../../../platform/db/index.js';
import { MiB } from '../../../platform/sizes.js';
import { keySubject } from '../../core/link-changes/index.js';
import type { BucketRow } from '../../library/buckets/index.js';
import { detailsColumn } from '../../library/details/index.js';
import type { VersionRow } from '../../library/files/index.js';
import { cachedLookup } from '../cached-lookup.js';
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

/** An object, or the entry of a delete marker. */
type ObjectLookup = { object: S3Object } | { object: undefined; version: VersionRow };

type Search = [bucketId: string, key: string, isInLog: boolean, versionId: string | null];

async function search(db: Reader, [bucketId, key, isInLog, versionId]: Search): Promise<ObjectLookup | undefined> {
  if (isInLog) return (await findVersion(db, bucketId, key, versionId ?? undefined)) as ObjectLookup | undefined;
  const object = (versionId ?? 'null') === 'null' ? await findObject(db, bucketId, key) : undefined;
  return object && { object };
}

/** An object with more metadata and details than this is looked up each time, which bounds the cache's memory. */
const largestKeptText = 1000;

const searchThroughCache = cachedLookup(
  async (db, json, validity) => {
    const asked: Search = JSON.parse(json);
    const [bucketId, key] = asked;
    const found = await search(db, asked);
    // Without a subject, "not found" is outdated by any notice.
    if (found) validity.dependOn(bucketId, keySubject(bucketId, key), keySubject(bucketId, fileKeyOf(key)));
    const { file_id, attributes, details } = found?.object ?? {};
    if (file_id) validity.dependOn(file_id);
    if ((attributes?.length ?? 0) + (details?.length ?? 0) > largestKeptText) validity.expireAt(0);
    return found;
  },
  { maxBytes: 32 * MiB, entryBytes: 1000 + largestKeptText },
);

/** Through `db`, if a transaction is given. */
export function lookUpObject(
  visit: Visit,
  bucket: BucketRow,
  { key, versionId }: ObjectName,
  db?: Reader,
): ObjectLookup | undefined | Promise<ObjectLookup | undefined> {
  const asked: Search = [bucket.id, key, hasLog(bucket, key), versionId ?? null];
  return db ? search(db, asked) : searchThroughCache(visit, JSON.stringify(asked));
}

/** The object or version that the request names, unless `name` gives another. */
export async function requireObject(
  visit: Visit,
  bucket: BucketRow,
  db?: Reader,
  name: ObjectName = { key: visit.request.key, versionId: versionIdOf(visit.request) },
): Promise<S3Object> {
  const { key: Key, versionId } = name;
  const missing = () =>
    versionId && versionId !== 'null'
      ? refuse('NoSuchVersion', undefined, { Key, VersionId: versionId })
      : refuse('NoSuchKey', undefined, { Key });
  const found = (await lookUpObject(visit, bucket, name, db)) ?? missing();
  if (found.object) return found.object;
  const { version } = found;
  const headers = { 'x-amz-delete-marker': 'true', 'x-amz-version-id': version.version_id };
  if (versionId === undefined) throw new S3Error('NoSuchKey', undefined, { Key }, headers);
  const markerHeaders = { ...headers, Allow: 'DELETE', 'Last-Modified': new Date(version.modified_at).toUTCString() };
  throw new S3Error(
    'MethodNotAllowed',
    undefined,
    { Method: visit.request.method, ResourceType: 'DeleteMarker' },
    markerHeaders,
  );
}

/** Bytes that still wait for their scan may be read. */
export function requireUninfected(object: S3Object): S3Object {
  return object.scan_status === 'infected' ? refuse('AccessDenied', 'The object is blocked: it holds malware') : object;
}
