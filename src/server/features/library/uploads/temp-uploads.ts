import { fail } from '../../../http/errors.js';
import { day } from '../../../platform/clock.js';
import { total } from '../../../platform/db/index.js';
import type { WorkspaceActor } from '../../core/events/index.js';
import { requireStorage, requireUploadSize } from '../../core/plans/index.js';
import { getWorkspace, writeLocked } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';
import { type BucketRow, getBucket } from '../buckets/index.js';
import {
  baseName,
  type CommitOptions,
  type Committed,
  commitRevision,
  prepareRevision,
  splitKey,
  withPendingWrite,
} from '../files/index.js';
import { uploadUrlFor, uploadUrlTtl } from './presigned-put.js';
import { findSlot, openSlot, releaseSlot } from './slots.js';
import { tusUrlFor } from './tus-url.js';

const purpose = 'temp';
const unknownKey = 'upload_temp_key not found';

export async function createTempUpload(
  services: Services,
  workspaceId: string,
  bucketId: string,
  { size, content_type }: { size: number; content_type: string },
): Promise<{ uploadUrl: string; tusUrl: string; tempKey: string }> {
  const { db, clock, blobs } = services;
  const bucket = await getBucket(db.read, workspaceId, bucketId);
  requireUploadSize(services, await getWorkspace(db.read, workspaceId), size);
  await blobs.requireRoom(size);
  const tempKey = await writeLocked(db, workspaceId, async (tx, workspace) => {
    // Storage is charged at the replacement. Until then, waiting bytes may not outgrow the allowance by themselves.
    const { waiting } = await tx
      .selectFrom('upload_slots')
      .select(total('expected_size').as('waiting'))
      .where('workspace_id', '=', workspaceId)
      .where('purpose', '=', purpose)
      .where((eb) => eb('blob_id', 'is not', null).or('created_at', '>', clock.now() - uploadUrlTtl))
      .executeTakeFirstOrThrow();
    requireStorage(
      services,
      { ...workspace, used_bytes: 0, reserved_bytes: 0 },
      waiting,
      'temporary_intake_storage_limit',
    );
    const slot = { workspaceId, bucketId: bucket.id, purpose, size, declaredType: content_type };
    return openSlot(services, tx, { ...slot, reserve: false, expiresAt: clock.now() + day });
  });
  return {
    uploadUrl: uploadUrlFor(services, tempKey),
    tusUrl: tusUrlFor(services, { kind: 'temp', id: tempKey }),
    tempKey,
  };
}

export interface TempCommit extends Pick<CommitOptions, 'target' | 'action' | 'ifMatch'> {
  bucket: BucketRow;
  tempKey: string;
  /** The key of the file at the target. */
  key: string;
  originalFilename: string | undefined;
}

/** A refusal leaves the bytes under their key, so that they need not be sent again. */
export async function commitTempUpload(services: Services, by: WorkspaceActor, commit: TempCommit): Promise<Committed> {
  const { db, blobs } = services;
  const { bucket, tempKey, key, originalFilename, ...options } = commit;
  const slot = await findSlot(db.read, tempKey);
  if (slot?.purpose !== purpose || slot.workspace_id !== by.workspaceId || !slot.blob_id) fail(400, unknownKey);
  const blob = (await blobs.find(db.read, slot.blob_id)) ?? fail(400, unknownKey);
  const filename = baseName(originalFilename ?? '') || undefined;
  const write = async (pendingId?: string) => {
    const input = { bucket, blob, filename: filename ?? splitKey(key).name, declaredType: slot.declared_type };
    const prepared = await prepareRevision(services, by, input);
    return writeLocked(db, by.workspaceId, async (tx) => {
      const released = (await releaseSlot(tx, slot.id)) ?? fail(400, unknownKey);
      if (released.blob_id !== blob.id) fail(409, 'The bytes were sent again during the commit; repeat it');
      return commitRevision(services, tx, by, prepared, { ...options, filename, pendingId });
    });
  };
  if (options.ifMatch !== undefined) return write();
  return withPendingWrite(services, { workspaceId: by.workspaceId, bucketId: bucket.id, key, size: blob.size }, write);
}
