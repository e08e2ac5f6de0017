import type { ScanStatus } from '../../../../contract/revisions.js';
import { fail } from '../../../http/errors.js';
import { prepared, type Reader } from '../../../platform/db/index.js';
import { requireOwn } from '../buckets/index.js';
import type { FileRow, RevisionRow } from './tables.js';

const byId = prepared((db, { id }: { id: string }) =>
  db
    .selectFrom('files')
    .innerJoin('buckets', 'buckets.id', 'files.bucket_id')
    .selectAll('files')
    .where('files.id', '=', id)
    .where('trashed_at', 'is', null)
    .where('buckets.deleted_at', 'is', null),
);

const byKey = prepared((db, { bucketId, key }: { bucketId: string; key: string }) =>
  db
    .selectFrom('files')
    .selectAll()
    .where('bucket_id', '=', bucketId)
    .where('key', '=', key)
    .where('trashed_at', 'is', null),
);

const byNumber = prepared((db, { fileId, number }: { fileId: string; number: number }) =>
  db.selectFrom('revisions').selectAll().where('file_id', '=', fileId).where('number', '=', number),
);

/** Files in the trash are found by none of these. */
export async function findFile(db: Reader, id: string): Promise<FileRow | undefined> {
  return (await byId(db, { id: id.toLowerCase() }))[0];
}

export async function getFile(
  db: Reader,
  workspaceId: string,
  id: string,
  unknown = 'Asset not found',
): Promise<FileRow> {
  return requireOwn((await findFile(db, id)) ?? fail(404, unknown), workspaceId);
}

export async function findFileByKey(db: Reader, bucketId: string, key: string): Promise<FileRow | undefined> {
  return (await byKey(db, { bucketId, key }))[0];
}

export async function findRevision(db: Reader, fileId: string, number: number): Promise<RevisionRow | undefined> {
  return Number.isSafeInteger(number) ? (await byNumber(db, { fileId, number }))[0] : undefined;
}

/** The current revision unless a number is given. */
export async function getRevision(
  db: Reader,
  file: FileRow,
  number = file.current_number,
  unknown = 'Revision not found',
): Promise<RevisionRow> {
  return (await findRevision(db, file.id, number)) ?? fail(404, unknown);
}

/** With scanning off a revision has no status, which passes wherever a clean one would. */
export const isClean = (status: ScanStatus): boolean => status === null || status === 'clean';

export const isPublic = (visibility: FileRow['visibility'], bucketIsPrivate: number): boolean =>
  visibility === 'inherit' ? bucketIsPrivate === 0 : visibility === 'public';

export const effectiveVisibility = (
  visibility: FileRow['visibility'],
  bucketIsPrivate: number,
): 'public' | 'private' => (isPublic(visibility, bucketIsPrivate) ? 'public' : 'private');
