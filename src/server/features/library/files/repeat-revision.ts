import { fail } from '../../../http/errors.js';
import type { WorkspaceActor } from '../../core/events/index.js';
import type { Services } from '../../feature.js';
import type { LockedTx } from '../../locked.js';
import type { BucketRow } from '../buckets/index.js';
import { type CommitOptions, type Committed, commitRevision } from './commit-revision.js';
import type { RevisionRow } from './tables.js';

/** Commits a stored revision again, to another file. The two share their bytes and all that is known about them. */
export async function repeatRevision(
  services: Services,
  tx: LockedTx,
  by: WorkspaceActor,
  {
    bucket,
    revision,
    ...options
  }: { bucket: BucketRow; revision: RevisionRow } & Pick<CommitOptions, 'target' | 'ignoresQuota'>,
): Promise<Committed> {
  const blob = (await services.blobs.find(tx, revision.blob_id)) ?? fail(404, 'Revision not found');
  const { mime, width, height, metadata, metadata_status, scan_status, scan_engine, scan_at, scan_details } = revision;
  const facts = { mime, width, height, metadata, metadata_status, scan_status, scan_engine, scan_at, scan_details };
  const attributes = revision.attributes ?? undefined;
  return commitRevision(
    services,
    tx,
    by,
    { bucket, blob, facts },
    { ...options, attributes, action: 'asset.object_version_create' },
  );
}

/** For S3, where an object that comes back keeps its date. Links go by `validator_at`, which only moves on. */
export async function setModifiedAt(tx: LockedTx, fileId: string, updated_at: number): Promise<void> {
  await tx.updateTable('files').set({ updated_at }).where('id', '=', fileId).execute();
}
