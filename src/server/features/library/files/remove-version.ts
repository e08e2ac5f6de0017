import { recordAudit, type WorkspaceActor } from '../../core/events/index.js';
import type { Services } from '../../feature.js';
import type { LockedTx } from '../../locked.js';
import { type BucketRow, trashesOnDelete } from '../buckets/index.js';
import { deleteRevision } from './change-revision.js';
import { revisionsNeeded } from './hooks.js';
import { makeCurrent } from './make-current.js';
import { reinstateWrites } from './pending-writes.js';
import { placeFile } from './place-file.js';
import { findFileByKey } from './queries.js';
import { discardFile, eraseFile } from './remove-file.js';
import { repeatRevision, setModifiedAt } from './repeat-revision.js';
import { applyVisibility } from './set-visibility.js';
import type { FileRow, RevisionRow, VersionRow } from './tables.js';
import {
  holdsVersions,
  latestVersion,
  repointLatestVersion,
  versionsOfFile,
  withoutVersionLog,
} from './version-log.js';

interface Scope {
  services: Services;
  tx: LockedTx;
  by: WorkspaceActor;
  bucket: BucketRow;
}

/** The file may be in the trash, or under another key by now. */
async function load(tx: LockedTx, revisionId: string | null | undefined) {
  if (!revisionId) return undefined;
  const revision = await tx.selectFrom('revisions').selectAll().where('id', '=', revisionId).executeTakeFirst();
  if (!revision) return undefined;
  const file = await tx.selectFrom('files').selectAll().where('id', '=', revision.file_id).executeTakeFirstOrThrow();
  return { revision, file };
}

/** Why a version cannot be deleted, if a schedule or a collection needs its revision. */
export async function whyVersionIsNeeded(
  { hooks }: Services,
  tx: LockedTx,
  version: VersionRow,
): Promise<string | undefined> {
  const found = await load(tx, version.revision_id);
  if (!found) return undefined;
  const needs = (await hooks.fire(tx, revisionsNeeded, { fileId: found.file.id })).flat();
  return needs.find(({ number }) => number === found.revision.number)?.reason;
}

/** Deletes one entry of a key's log for good. If it was the latest, the file at the key follows the one before it. */
export async function removeVersion(
  services: Services,
  tx: LockedTx,
  by: WorkspaceActor,
  bucket: BucketRow,
  version: VersionRow,
): Promise<void> {
  const { key, version_id: versionId } = version;
  const wasLatest = (await latestVersion(tx, bucket.id, key))?.version_id === versionId;
  await tx
    .deleteFrom('object_versions')
    .where((eb) => eb.and({ bucket_id: bucket.id, key, version_id: versionId }))
    .execute();
  const scope = { services, tx, by, bucket };
  await withoutVersionLog(tx, async () => {
    if (wasLatest) await followLog(scope, key);
    const found = await load(tx, version.revision_id);
    if (found?.file.bucket_id === bucket.id) await release(scope, found.file, found.revision);
  });
  const metadata = { key, versionId, isDeleteMarker: version.revision_id === null };
  await recordAudit(services, tx, by, { action: 'bucket.s3_version_delete', asset: bucket, metadata });
}

async function followLog(scope: Scope, key: string): Promise<void> {
  const { services, tx, by, bucket } = scope;
  const latest = await latestVersion(tx, bucket.id, key);
  const wanted = await load(tx, latest?.revision_id);
  const present = await findFileByKey(tx, bucket.id, key);
  if (present && present.id !== wanted?.file.id) {
    await discardFile(services, tx, by, present, { isRevivable: latest?.is_revivable === 1 });
  }
  if (!latest || !wanted) return;

  const { file, revision } = wanted;
  const isAtKey = file.bucket_id === bucket.id && file.key === key;
  if (!isAtKey) return copyBack(scope, latest, file, revision);
  if (file.trashed_at !== null) await placeFile(services, tx, file, key);
  if (file.current_number !== revision.number) await makeCurrent(tx, file, revision.number, services.clock.now());
  await reinstateWrites(tx, file.id, revision.number);
  await setModifiedAt(tx, file.id, latest.modified_at);
}

/** The version's file has moved on to another key with its link, so this key gets a file of its own. */
async function copyBack(scope: Scope, version: VersionRow, origin: FileRow, revision: RevisionRow): Promise<void> {
  const { services, tx, by, bucket } = scope;
  const target = { key: version.key, ifTaken: 'refuse' as const };
  const copy = await repeatRevision(services, tx, by, { bucket, revision, target, ignoresQuota: true });
  if (origin.visibility === 'private') await applyVisibility(services, tx, by, copy.file, 'private');
  await setModifiedAt(tx, copy.file.id, version.modified_at);
  await repointLatestVersion(tx, bucket.id, version.key, copy.revision.id);
}

/** Deletes a revision that is no version any more, and a trashed file that only its versions kept. */
async function release({ services, tx, by, bucket }: Scope, file: FileRow, revision: RevisionRow): Promise<void> {
  const versions = versionsOfFile(tx, file.id).select('number').limit(1);
  if (await versions.where('revisions.id', '=', revision.id).executeTakeFirst()) return;
  const isCurrent = file.current_number === revision.number;
  if (file.trashed_at === null) {
    if (!isCurrent) await deleteRevision(services, tx, by, { assetId: file.id, number: revision.number }, false);
    return;
  }
  if (!(await holdsVersions(tx, file.id))) {
    // A bucket that sends every delete to the trash keeps the file there for the usual time.
    if (trashesOnDelete(bucket)) return;
    return eraseFile(services, tx, file);
  }
  if (isCurrent) {
    const heir = await versions.orderBy('number', 'desc').executeTakeFirstOrThrow();
    await makeCurrent(tx, file, heir.number, services.clock.now());
  }
  await tx
    .updateTable('files')
    .set({ fallback_number: null })
    .where('id', '=', file.id)
    .where('fallback_number', '=', revision.number)
    .execute();
  await tx.deleteFrom('revisions').where('id', '=', revision.id).execute();
}
