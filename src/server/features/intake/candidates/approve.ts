import { extname } from 'node:path';
import { fail } from '../../../http/errors.js';
import type { Tx } from '../../../platform/db/index.js';
import type { WorkspaceActor } from '../../core/events/index.js';
import { writeLocked } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';
import { type BucketRow, getBucket } from '../../library/buckets/index.js';
import {
  commitRevision,
  type FileRow,
  getFile,
  type PreparedRevision,
  prepareRevision,
  withPendingWrite,
} from '../../library/files/index.js';
import { scheduleRevision, skipIfChanged, type Times } from '../../library/schedules/index.js';
import { releaseSlot } from '../../library/uploads/index.js';
import { type Candidate, nothingToReviewMessage } from './candidates.js';
import { requireCleanScan } from './scan.js';

/** A file to replace, or the folder of a new one. */
export type Destination = { file: FileRow } | { bucket: BucketRow; folder: string };

export interface Approval {
  candidate: Candidate;
  destination: Destination;
  times: Times;
}

export interface Approved {
  file: FileRow;
  version: number;
  /** The schedule that publishes it, or else the one that rolls it back. */
  scheduledJobId: string | null;
}

export function requireSchedulable(destination: Destination, { publishAt, rollbackAt }: Times): void {
  if ('file' in destination || (publishAt === null && rollbackAt === null)) return;
  fail(422, 'Only a file that replaces another can be scheduled');
}

/**
 * Makes a candidate a revision. `record` runs in the same transaction, for the caller's own rows.
 * Releasing the slot is what decides: of two approvals, or an approval and a rejection, only one gets it.
 */
export async function approveCandidate(
  services: Services,
  by: WorkspaceActor,
  approval: Approval,
  record: (tx: Tx, approved: Approved) => Promise<unknown>,
): Promise<Approved> {
  const { candidate, destination, times } = approval;
  const { blob, filename, declared_type: declaredType } = candidate;
  requireSchedulable(destination, times);
  await requireCleanScan(services, candidate, 422);
  const bucket =
    'file' in destination
      ? await getBucket(services.db.read, by.workspaceId, destination.file.bucket_id)
      : destination.bucket;
  const write = async (pendingId?: string) => {
    const prepared = await prepareRevision(services, by, { bucket, blob, filename, declaredType });
    return writeLocked(services.db, by.workspaceId, async (tx) => {
      if (!(await releaseSlot(tx, candidate.slot_id))) fail(409, nothingToReviewMessage);
      const approved =
        'file' in destination
          ? await replace(services, tx, by, prepared, { assetId: destination.file.id, pendingId }, approval)
          : await create(services, tx, by, prepared, destination.folder + filename);
      await record(tx, approved);
      return approved;
    });
  };
  // A new file overwrites nothing, and a schedule's switches take their places when they are made.
  if (!('file' in destination) || times.publishAt !== null || times.rollbackAt !== null) return write();
  const place = { workspaceId: by.workspaceId, bucketId: bucket.id, key: destination.file.key, size: blob.size };
  return withPendingWrite(services, place, write);
}

async function create(services: Services, tx: Tx, by: WorkspaceActor, prepared: PreparedRevision, key: string) {
  const { file, revision } = await commitRevision(services, tx, by, prepared, {
    target: { key, ifTaken: 'rename' },
    action: 'asset.object_version_create',
  });
  return { file, version: revision.number, scheduledJobId: null };
}

async function replace(
  services: Services,
  tx: Tx,
  by: WorkspaceActor,
  prepared: PreparedRevision,
  { assetId, pendingId }: { assetId: string; pendingId: string | undefined },
  { candidate: { filename }, times: { publishAt, rollbackAt, rollbackIfUnchanged } }: Approval,
): Promise<Approved> {
  const before = await getFile(tx, by.workspaceId, assetId);
  const schedule = (version: number, from: number, until: number | null) =>
    scheduleRevision(services, tx, by, { assetId, version, publishAt: from, rollbackAt: until, rollbackIfUnchanged });
  // Queued before the commit, so that the bucket's retention spares the revision to return to.
  const rollbackId = publishAt === null && rollbackAt ? await schedule(before.current_number, rollbackAt, null) : null;
  const keepsName = extname(filename).toLowerCase() === extname(before.name).toLowerCase();
  const { file, revision } = await commitRevision(services, tx, by, prepared, {
    target: { assetId },
    action: 'asset.commit',
    filename: keepsName ? undefined : filename,
    withhold: publishAt !== null,
    pendingId,
  });
  if (rollbackId && rollbackIfUnchanged) await skipIfChanged(tx, rollbackId, file);
  const scheduledJobId = publishAt === null ? rollbackId : await schedule(revision.number, publishAt, rollbackAt);
  return { file, version: revision.number, scheduledJobId };
}
