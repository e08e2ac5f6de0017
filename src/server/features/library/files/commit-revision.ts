import { listsEtag } from '../../../http/conditions.js';
import { fail } from '../../../http/errors.js';
import { afterCommit, insertRow, type Tx } from '../../../platform/db/index.js';
import { newId, newUnguessableId } from '../../../platform/ids.js';
import { recordAudit, type WorkspaceActor } from '../../core/events/index.js';
import { requireStorage } from '../../core/plans/index.js';
import { lockWorkspace } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';
import type { LockedTx } from '../../locked.js';
import { type BucketRow, getBucket, trashesOnDelete } from '../buckets/index.js';
import { announcePublished, type CommitAction } from './announce.js';
import { requireAllowedBytes, requireAllowedName } from './bucket-policy.js';
import { revisionCommitted } from './hooks.js';
import { parseKey, splitKey } from './keys.js';
import { takeNextNumber } from './next-number.js';
import { dropPendingWrite, findPendingWrite } from './pending-writes.js';
import { isKeyTaken } from './place-file.js';
import type { PreparedRevision } from './prepare-revision.js';
import { pruneRevisions } from './prune-revisions.js';
import { findFileByKey, getFile, getRevision, isClean } from './queries.js';
import { applyVisibility } from './set-visibility.js';
import { offerAsFallback } from './store-scan-result.js';
import type { FileRow, PendingWriteRow, RevisionRow } from './tables.js';
import { reviveFile } from './trash-rows.js';
import { logWrite } from './version-log.js';

/** A key that may have a file (`ifTaken` says what then; a new revision unless given), or a file that must exist. */
export type CommitTarget = { key: string; ifTaken?: 'rename' | 'refuse' } | { assetId: string };

export interface CommitOptions {
  target: CommitTarget;
  action: CommitAction;
  /** The name to download this revision under, if not the file's. */
  filename?: string | undefined;
  attributes?: string | undefined;
  /** When the bytes were last changed at the place that they are imported from. The file takes that date. */
  modifiedAt?: number | undefined;
  /** Null where the revision should name no author although a person acted. */
  createdBy?: null;
  /** Commit only if the current revision has this ETag. */
  ifMatch?: string | undefined;
  /** Keeps a revision of an existing file aside until it is promoted. */
  withhold?: boolean;
  /** The pending write that has kept this one's place. Without it, or once that is gone, the write is the latest. */
  pendingId?: string | undefined;
  /** The bytes only change files, as part of a delete, which a full workspace must not refuse. */
  ignoresQuota?: boolean;
}

export interface Committed {
  file: FileRow;
  revision: RevisionRow;
  /** In a versioned bucket, the S3 version that the write made. */
  versionId?: string | undefined;
}

/**
 * The one way that bytes become a revision. Release any reservation for them earlier in the same
 * transaction, or they count twice against the quota.
 */
export async function commitRevision(
  services: Services,
  transaction: Tx,
  by: WorkspaceActor,
  { blob, facts, supersedes, bucket: { id: bucketId } }: PreparedRevision,
  options: CommitOptions,
): Promise<Committed> {
  const { locked: tx, workspace } = await lockWorkspace(transaction, by.workspaceId);
  const pending = await takePendingWrite(tx, options.pendingId);
  const target = pending && 'key' in options.target ? { ...options.target, key: pending.key } : options.target;
  const addressed = await getBucket(tx, workspace.id, pending?.bucket_id ?? bucketId);
  const { existing, key } = await resolveTarget(tx, addressed, target);
  // The file may have moved to another bucket since its bytes were checked.
  const hasMoved = existing !== undefined && existing.bucket_id !== addressed.id;
  const bucket = hasMoved ? await getBucket(tx, workspace.id, existing.bucket_id) : addressed;
  if (bucket.id !== bucketId) requireAllowedBytes(bucket, facts.mime, blob.size);
  if (options.ifMatch !== undefined) await requireMatch(tx, existing, options.ifMatch);
  if (!options.ignoresQuota) requireStorage(services, workspace, blob.size);

  const now = services.clock.now();
  const withheld = existing !== undefined && options.withhold === true;
  const earlier = existing ?? (await claimKey(services, tx, bucket, key, target));
  const isOvertaken = existing !== undefined && pending?.file_id === existing.id;
  const { file, number } = isOvertaken
    ? { file: existing, number: pending.number as number }
    : await takeNextNumber(tx, {
        bucket,
        key,
        earlier,
        place: pending?.place,
        withheld,
        now: Math.min(options.modifiedAt ?? now, now),
      });
  const revision: RevisionRow = {
    id: newId(),
    file_id: file.id,
    workspace_id: workspace.id,
    number,
    blob_id: blob.id,
    byte_size: blob.size,
    sha256: blob.sha256,
    md5: blob.md5,
    ...facts,
    filename: options.filename ?? null,
    label: null,
    note: null,
    created_by: options.createdBy === null ? null : by.userId,
    attributes: options.attributes ?? null,
    created_at: now,
    published_at: withheld ? null : now,
  };
  await services.blobs.adopt(tx, blob);
  await insertRow(tx, 'revisions', revision);
  if (supersedes) afterCommit(tx, () => void services.blobs.discard(supersedes));
  const isLogged = bucket.versioning !== null && !withheld;
  const versionId = isLogged ? await logWrite(services, tx, { file, revision }) : undefined;

  if (withheld) {
    await recordAudit(services, tx, by, {
      action: 'asset.revision_withhold',
      asset: file,
      metadata: { version: revision.number },
    });
  } else await announcePublished(services, tx, by, { file, revision }, { action: options.action }, { isOvertaken });
  if (isOvertaken && isClean(revision.scan_status)) await offerAsFallback(tx, revision);
  if (pending?.visibility) await applyVisibility(services, tx, by, file, pending.visibility, pending.place);
  await services.hooks.fire(tx, revisionCommitted, { bucket, file, revision });
  if (earlier && !withheld) await pruneRevisions(services, tx, by, bucket, file);
  return { file, revision, versionId };
}

async function takePendingWrite(tx: LockedTx, id: string | undefined): Promise<PendingWriteRow | undefined> {
  const pending = id === undefined ? undefined : await findPendingWrite(tx, id);
  if (pending) await dropPendingWrite(tx, pending.id);
  return pending;
}

/** For a key without a file. A sender who may not overwrite may not take over a trashed file's link either. */
async function claimKey(
  services: Services,
  tx: LockedTx,
  bucket: BucketRow,
  key: string,
  target: CommitTarget,
): Promise<FileRow | undefined> {
  requireAllowedName(bucket, key);
  const revives = (trashesOnDelete(bucket) || bucket.versioning !== null) && 'key' in target && !target.ifTaken;
  return revives ? reviveFile(services, tx, bucket.id, key) : undefined;
}

async function resolveTarget(
  tx: Tx,
  bucket: BucketRow,
  target: CommitTarget,
): Promise<{ existing?: FileRow | undefined; key: string }> {
  if ('assetId' in target) {
    const existing = await getFile(tx, bucket.workspace_id, target.assetId);
    return { existing, key: existing.key };
  }
  const { key } = parseKey(target.key);
  if (!target.ifTaken) return { existing: await findFileByKey(tx, bucket.id, key), key };
  if (!(await isKeyTaken(tx, bucket.id, key))) return { key };
  return target.ifTaken === 'refuse'
    ? fail(409, 'Destination already exists')
    : { key: await freeKey(tx, bucket.id, key) };
}

/** `a.pdf` becomes `a (2).pdf`; after a few tries the suffix is random, so that a common name stays cheap. */
async function freeKey(tx: Tx, bucketId: string, key: string): Promise<string> {
  const { parent, name } = splitKey(key);
  const extension = /(?<=.)(\.tar)?\.[^.]{1,16}$/.exec(name)?.[0] ?? '';
  const stem = [...name.slice(0, name.length - extension.length)].slice(0, 470).join('');
  for (let copy = 2; ; copy++) {
    const candidate = `${parent}${stem} (${copy <= 20 ? copy : newUnguessableId().slice(0, 8)})${extension}`;
    if (!(await isKeyTaken(tx, bucketId, candidate))) return candidate;
  }
}

async function requireMatch(tx: Tx, file: FileRow | undefined, ifMatch: string): Promise<void> {
  const current = file && (await getRevision(tx, file));
  if (!current || !listsEtag(ifMatch, `"${current.sha256}"`, 'strong')) {
    fail(412, { code: 'precondition_failed', message: 'If-Match does not name the current revision' });
  }
}
