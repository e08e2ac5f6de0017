import type { StoredBlob } from '../../../platform/blobs/index.js';
import { StartupError } from '../../../platform/errors.js';
import type { BucketRow } from '../../library/buckets/index.js';
import type { FileRow, FolderRow, RevisionRow } from '../../library/files/index.js';
import type { SignedLinkRow } from '../../links/signed-links/index.js';
import type { Backup } from './open-backup.js';
import { listSnapshots, openSnapshot, readPages, rowsIn, type Snapshot } from './snapshots.js';

/** A bucket is given by its id, slug or name. A folder ends in `/`, or is empty for the whole bucket. */
export type RestoreScope = { fileId: string } | { bucket: string; key: string } | { bucket: string; folder: string };

export interface Selection {
  snapshot: Snapshot;
  bucket: BucketRow;
  includes(file: FileRow): boolean;
}

export interface SavedFile {
  file: FileRow;
  revisions: RevisionRow[];
  details: string | undefined;
  grants: SignedLinkRow[];
}

/** So many files' rows are held at once. Each batch reads the snapshot again. */
const batchSize = 20_000;

async function* rowsWhere<Row>(snapshot: Snapshot, table: string, test: (row: Row) => boolean): AsyncIterable<Row> {
  for await (const row of rowsIn<Row>(readPages(snapshot), table)) if (test(row)) yield row;
}

async function allWhere<Row>(snapshot: Snapshot, table: string, test: (row: Row) => boolean): Promise<Row[]> {
  const rows: Row[] = [];
  for await (const row of rowsWhere(snapshot, table, test)) rows.push(row);
  return rows;
}

async function findBucket(snapshot: Snapshot, given: string): Promise<BucketRow | undefined> {
  const buckets = await allWhere<BucketRow>(snapshot, 'buckets', ({ deleted_at }) => deleted_at === null);
  const exact = buckets.find(({ id, slug }) => id === given.toLowerCase() || slug === given);
  const named = buckets.filter(({ name }) => name.normalize() === given.normalize());
  if (exact || named.length < 2) return exact ?? named[0];
  throw new StartupError(`Several buckets are named ${given}. Give one's id: ${named.map(({ id }) => id).join(', ')}`);
}

/** Accents are typed in another Unicode form than some systems store them in. */
function covers(scope: RestoreScope, path: string): boolean {
  if ('key' in scope) return path.normalize() === scope.key.normalize();
  return 'folder' in scope && path.normalize().startsWith(scope.folder.normalize());
}

function describe(scope: RestoreScope): string {
  if ('fileId' in scope) return `the file ${scope.fileId}`;
  return 'key' in scope ? `the file ${scope.bucket}/${scope.key}` : `any file in ${scope.bucket}/${scope.folder}`;
}

/** Undefined if the snapshot holds no such file. One that was in the trash is found only by its id. */
async function selectIn(snapshot: Snapshot, scope: RestoreScope): Promise<Selection | undefined> {
  const named = 'bucket' in scope ? await findBucket(snapshot, scope.bucket) : undefined;
  const includes = (file: FileRow) =>
    'fileId' in scope
      ? file.id === scope.fileId
      : file.bucket_id === named?.id && file.trashed_at === null && covers(scope, file.key);
  for await (const file of rowsWhere(snapshot, 'files', includes)) {
    const bucket = named ?? (await findBucket(snapshot, file.bucket_id));
    return bucket && { snapshot, bucket, includes };
  }
  return undefined;
}

/** Looks in the snapshot that is named, or else from the newest back, since that may have been taken after the loss. */
export async function select(
  backup: Backup,
  scope: RestoreScope,
  snapshotName: string | undefined,
): Promise<Selection> {
  const first = await openSnapshot(backup, snapshotName);
  for (const name of snapshotName ? [first.name] : (await listSnapshots(backup)).reverse()) {
    const selection = await selectIn(name === first.name ? first : await openSnapshot(backup, name), scope);
    if (selection) return selection;
  }
  const where = snapshotName ? `The snapshot ${snapshotName} does not hold` : `No snapshot in ${backup.name} holds`;
  throw new StartupError(`${where} ${describe(scope)}.`);
}

/** The selected files with all that belongs to them, and the blobs of their revisions by id. */
export async function* batchesOf({ snapshot, includes }: Selection) {
  const files: FileRow[] = [];
  for await (const file of rowsWhere(snapshot, 'files', includes))
    if (files.push(file) === batchSize) yield gather(snapshot, files.splice(0));
  if (files.length > 0) yield gather(snapshot, files);
}

async function gather(
  snapshot: Snapshot,
  rows: FileRow[],
): Promise<{ files: SavedFile[]; blobs: Map<string, StoredBlob> }> {
  const files = new Map<string | null, SavedFile>(
    rows.map((file) => [file.id, { file, revisions: [], details: undefined, grants: [] }]),
  );
  async function attach<Row extends { file_id: string | null }>(
    table: string,
    add: (saved: SavedFile, row: Row) => unknown,
  ): Promise<void> {
    for await (const row of rowsIn<Row>(readPages(snapshot), table)) {
      const saved = files.get(row.file_id);
      if (saved) add(saved, row);
    }
  }
  await attach<RevisionRow>('revisions', (saved, row) => saved.revisions.push(row));
  await attach<SignedLinkRow>('signed_links', (saved, row) => saved.grants.push(row));
  await attach<{ file_id: string; details: string }>('file_details', (saved, row) => {
    saved.details = row.details;
  });
  const named = new Set([...files.values()].flatMap(({ revisions }) => revisions.map(({ blob_id }) => blob_id)));
  const blobs = await allWhere<StoredBlob>(snapshot, 'blobs', ({ id }) => named.has(id));
  return { files: [...files.values()], blobs: new Map(blobs.map((blob) => [blob.id, blob])) };
}

export const bucketGrantsOf = ({ snapshot, bucket }: Selection): Promise<SignedLinkRow[]> =>
  allWhere<SignedLinkRow>(snapshot, 'signed_links', ({ bucket_id }) => bucket_id === bucket.id);

/** The folders that were made on purpose, and so may be empty. */
export const markedFoldersOf = ({ snapshot, bucket }: Selection, scope: RestoreScope): AsyncIterable<FolderRow> =>
  rowsWhere<FolderRow>(
    snapshot,
    'folders',
    (folder) => folder.bucket_id === bucket.id && folder.is_explicit === 1 && covers(scope, folder.path),
  );
