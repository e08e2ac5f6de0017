import { listsEtag } from '../../../http/conditions.js';
import { fail } from '../../../http/errors.js';
import { afterCommit, insertRow, type Tx } from '../../../platform/db/index.js';
import { newId, newUnguessableId } from '../../../platform/ids.js';
import { recordAudit, type WorkspaceActor } from '../../core/events/index.js';
import { requireStorage } from '../../core/plans/index.js';
import { lockWorkspace } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';
import type { LockedTx } from '../../locked.js';
import { type BucketRow, bucketSettingsOf, getBucket } from '../buckets/index.js';
import { announcePublished, type CommitAction } from './announce.js';
import { requireAllowedName } from './bucket-policy.js';
import { ensureFolder } from './folder-rows.js';
import { revisionCommitted } from './hooks.js';
import { parseKey, splitKey } from './keys.js';
import { makeCurrent } from './make-current.js';
import type { PreparedRevision } from './prepare-revision.js';
import { pruneRevisions } from './prune-revisions.js';
import { findFileByKey, getFile, getRevision } from './queries.js';
import type { FileRow, RevisionRow } from './tables.js';
import { restoreByKey } from './trash-rows.js';

/** A key that may have a file (`ifTaken` says what then; a new revision unless given), or a file that must exist. */
export type CommitTarget = { key: string; ifTaken?: 'rename' | 'refuse' } | { assetId: string };

export interface CommitOptions {
  target: CommitTarget;
  action: CommitAction;
  /** The name to download this revision under, if not the file's. */
  filename?: string | undefined;
  attributes?: string | undefined;
  /** Null where the revision should name no author although a person acted. */
  createdBy?: null;
  /** Commit only if the current revision has this ETag. */
  ifMatch?: string | undefined;
  /** Keeps a revision of an existing file aside until it is promoted. */
  withhold?: boolean;
}

export interface Committed {
  file: FileRow;
  revision: RevisionRow;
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
  const bucket = await getBucket(tx, workspace.id, bucketId);
  const { existing, key } = await resolveTarget(tx, bucket, options.target);
  if (options.ifMatch !== undefined) await requireMatch(tx, existing, options.ifMatch);
  requireStorage(services, workspace, blob.size);

  const now = services.clock.now();
  const withheld = existing !== undefined && options.withhold === true;
  const earlier = existing ?? (await claimKey(tx, bucket, key, options.target, now));
  const file = earlier ? await advance(tx, earlier, withheld, now) : await createFile(tx, bucket, key, now);
  const revision: RevisionRow = {
    id: newId(),
    file_id: file.id,
    workspace_id: workspace.id,
    number: file.last_number,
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

  if (withheld) {
    await recordAudit(services, tx, by, {
      action: 'asset.revision_withhold',
      asset: file,
      metadata: { version: revision.number },
    });
  } else await announcePublished(services, tx, by, { file, revision }, { action: options.action });
  await services.hooks.fire(tx, revisionCommitted, { bucket, file, revision });
  if (earlier) await pruneRevisions(services, tx, by, bucket, { file, revision });
  return { file, revision };
}

/** For a key without a file. A sender who may not overwrite may not take over a trashed file's link either. */
async function claimKey(
  tx: LockedTx,
  bucket: BucketRow,
  key: string,
  target: CommitTarget,
  now: number,
): Promise<FileRow | undefined> {
  requireAllowedName(bucket, key);
  const revives = bucketSettingsOf(bucket).trash_on_delete && 'key' in target && !target.ifTaken;
  return revives ? restoreByKey(tx, bucket.id, key, now) : undefined;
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
  const existing = await findFileByKey(tx, bucket.id, key);
  if (!existing || !target.ifTaken) return { existing, key };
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
    if (!(await findFileByKey(tx, bucketId, candidate))) return candidate;
  }
}

async function requireMatch(tx: Tx, file: FileRow | undefined, ifMatch: string): Promise<void> {
  const current = file && (await getRevision(tx, file));
  if (!current || !listsEtag(ifMatch, `"${current.sha256}"`, 'strong')) {
    fail(412, { code: 'precondition_failed', message: 'If-Match does not name the current revision' });
  }
}

async function advance(tx: LockedTx, file: FileRow, withheld: boolean, now: number): Promise<FileRow> {
  const last_number = file.last_number + 1;
  if (!withheld) return makeCurrent(tx, file, last_number, now);
  await tx.updateTable('files').set({ last_number }).where('id', '=', file.id).execute();
  return { ...file, last_number };
}

async function createFile(tx: LockedTx, bucket: BucketRow, key: string, now: number): Promise<FileRow> {
  const file: FileRow = {
    id: newUnguessableId(),
    listing_id: newId(),
    workspace_id: bucket.workspace_id,
    bucket_id: bucket.id,
    ...splitKey(key),
    visibility: bucketSettingsOf(bucket).default_public ? 'public' : 'inherit',
    current_number: 1,
    fallback_number: null,
    last_number: 1,
    focal_x: null,
    focal_y: null,
    created_at: now,
    updated_at: now,
    validator_at: now,
    trashed_at: null,
  };
  await ensureFolder(tx, bucket.id, file.parent, now);
  await insertRow(tx, 'files', file);
  return file;
}
