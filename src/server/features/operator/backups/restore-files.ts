import { anonymousActor } from '../../../http/caller.js';
import { ApiError, fail } from '../../../http/errors.js';
import {
  BlobMissingError,
  readChecked,
  type StoredBlob,
  streamOf,
  withCollectionPaused,
} from '../../../platform/blobs/index.js';
import { findInstallValue } from '../../../platform/db/index.js';
import { StartupError } from '../../../platform/errors.js';
import type { WorkspaceActor } from '../../core/events/index.js';
import { writeLocked } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';
import { findBucket, putBucketBack } from '../../library/buckets/index.js';
import { changeDetails, parseDetails } from '../../library/details/index.js';
import { type BackedUpFile, findMissing, folderExists, markFolder, putFileBack } from '../../library/files/index.js';
import { putGrantsBack } from '../../links/signed-links/index.js';
import { openBackup } from './open-backup.js';
import {
  batchesOf,
  bucketGrantsOf,
  markedFoldersOf,
  type RestoreScope,
  type SavedFile,
  type Selection,
  select,
} from './saved-files.js';
import { skippedNumbers } from './snapshots.js';

export interface RestoreFilesOptions {
  /** The newest that holds any of the scope, unless given. */
  snapshot?: string | undefined;
  /** What comes back is as public as it was in the snapshot, and has its signed links. */
  reopen: boolean;
  onFile(outcome: FileOutcome): void;
}

export interface FileOutcome {
  assetId: string;
  key: string;
  /** Whether the file itself came back. */
  wasGone: boolean;
  /** How many revisions did. */
  added: number;
  /** Why the file, or a part of it, did not. */
  problem?: string | undefined;
}

export interface RestoredFiles {
  snapshot: string;
  /** Set if the bucket had to be made again. `lostSlug` is a slug that another bucket has taken. */
  remade?: { name: string; lostSlug: string | null };
}

interface Restore extends Selection {
  by: WorkspaceActor;
  reopen: boolean;
  encrypts: boolean;
  result: RestoredFiles;
}

/** Brings a file, a folder or a bucket back from a backup while the server runs. Each file is one transaction. */
export async function restoreFiles(
  services: Services,
  place: string,
  scope: RestoreScope,
  { snapshot: snapshotName, reopen, onFile }: RestoreFilesOptions,
): Promise<RestoredFiles> {
  const { db, clock, settings } = services;
  const selection = await select(await openBackup(settings, place), scope, snapshotName);
  const { snapshot, bucket } = selection;
  if (snapshot.manifest.installId !== (await findInstallValue(db.read, 'id')))
    throw new StartupError(`${snapshot.backup.name} holds the backups of another install.`);
  const workspace = await db.read
    .selectFrom('workspaces')
    .select('encryption_enabled')
    .where('id', '=', bucket.workspace_id)
    .where('deleted_at', 'is', null)
    .executeTakeFirst();
  if (!workspace)
    throw new StartupError(`The workspace of ${bucket.name} has been deleted. Restore into an empty install instead.`);

  const by = { ...anonymousActor, workspaceId: bucket.workspace_id };
  const result = { snapshot: snapshot.name };
  const restore: Restore = { ...selection, by, reopen, encrypts: workspace.encryption_enabled === 1, result };
  // A file's first revision may wait for its last for longer than the collector spares a staged blob.
  await withCollectionPaused(db, clock, async () => {
    for await (const { files, blobs } of batchesOf(selection))
      for (const saved of files) onFile(await restoreFile(services, restore, saved, blobs));
  });
  for await (const { path, attributes, created_at } of markedFoldersOf(selection, scope)) {
    await writeLocked(db, by.workspaceId, async (tx) => {
      if ((await findBucket(tx, bucket.id)) && !(await folderExists(tx, bucket.id, path)))
        await markFolder(tx, bucket.id, path, clock.now(), { attributes, created_at });
    });
  }
  return result;
}

async function restoreFile(
  services: Services,
  restore: Restore,
  saved: SavedFile,
  blobs: Map<string, StoredBlob>,
): Promise<FileOutcome> {
  const outcome: FileOutcome = { assetId: saved.file.id, key: saved.file.key, wasGone: false, added: 0 };
  const staged: BackedUpFile['revisions'] = [];
  try {
    // Asked before any bytes are copied, and again under the lock.
    const { file, missing } = await findMissing(services.db.read, saved.file, saved.revisions);
    const damaged: number[] = [];
    for (const revision of missing) {
      const blob = await stageCopy(services, restore, blobs.get(revision.blob_id) as StoredBlob);
      if (blob) staged.push({ revision, blob });
      else damaged.push(revision.number);
    }
    if (damaged.length > 0) outcome.problem = `the backup has no good copy of revision ${damaged.join(', ')}`;
    if (staged.length === 0) return outcome;
    if (!file && !damaged.includes(saved.file.current_number)) await ensureBucket(services, restore);
    return { ...outcome, ...(await commit(services, restore, saved, staged)) };
  } catch (error) {
    for (const { blob } of staged) await services.blobs.discard(blob);
    if (!(error instanceof ApiError)) throw error;
    return { ...outcome, problem: error.message };
  }
}

/** The copy gets a new id, since the collector may be at work on the old one. Undefined if the backup's is bad. */
async function stageCopy(
  { blobs }: Services,
  { snapshot, encrypts }: Restore,
  blob: StoredBlob,
): Promise<StoredBlob | undefined> {
  if (blob.wrapped_key !== null && !blobs.keys.canUnwrap(blob.wrapped_key))
    fail(409, 'it is encrypted with a key that HOLDFAST_ENCRYPTION_KEY lacks');
  const bytes = streamOf((sink) => readChecked(snapshot.backup.blobs, blobs.keys, blob, sink));
  try {
    return await blobs.stage(bytes, { size: blob.size, encrypt: encrypts || blob.wrapped_key !== null });
  } catch (error) {
    if (error instanceof BlobMissingError) return undefined;
    throw error;
  } finally {
    bytes.destroy();
  }
}

async function ensureBucket(services: Services, restore: Restore): Promise<void> {
  const { bucket, by, reopen, result } = restore;
  if (await findBucket(services.db.read, bucket.id)) return;
  const grants = reopen ? await bucketGrantsOf(restore) : [];
  const made = await writeLocked(services.db, by.workspaceId, async (tx) => {
    const made = await putBucketBack(services, tx, by, bucket, reopen);
    if (made) await putGrantsBack(tx, grants);
    return made;
  });
  if (made) result.remade = { name: bucket.name, lostSlug: made.slug === null ? bucket.slug : null };
}

function commit(
  services: Services,
  { snapshot, bucket, by, reopen }: Restore,
  saved: SavedFile,
  revisions: BackedUpFile['revisions'],
): Promise<Pick<FileOutcome, 'key' | 'wasGone' | 'added'>> {
  return writeLocked(services.db, by.workspaceId, async (tx) => {
    const skip = skippedNumbers(snapshot.manifest, services.clock.now());
    // A file that only its bucket kept private must not open because the bucket has since.
    const hasOpened = bucket.is_private && !(await findBucket(tx, bucket.id))?.is_private;
    const visibility = hasOpened && saved.file.visibility === 'inherit' ? 'private' : saved.file.visibility;
    const { file, wasGone, added } = await putFileBack(services, tx, by, {
      saved: { ...saved.file, visibility },
      revisions,
      reopen,
      skip,
    });
    if (wasGone) await changeDetails(tx, file, parseDetails(saved.details));
    if (wasGone && reopen && saved.file.trashed_at === null) await putGrantsBack(tx, saved.grants);
    return { key: file.key, wasGone, added };
  });
}
