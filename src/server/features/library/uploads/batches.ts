import type { DetailsChange } from '../../../../contract/details.js';
import type { NewUploadBatch, UploadBatch, UploadBatchRequest } from '../../../../contract/uploads.js';
import { fail } from '../../../http/errors.js';
import { day } from '../../../platform/clock.js';
import { insertRow, type Reader } from '../../../platform/db/index.js';
import { newId } from '../../../platform/ids.js';
import type { WorkspaceActor } from '../../core/events/index.js';
import { requireStorage, requireUploadSize } from '../../core/plans/index.js';
import { type WorkspaceRow, writeLocked } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';
import type { Locked, LockedTx } from '../../locked.js';
import { getBucket } from '../buckets/index.js';
import { baseName, findFile, normalizeFolder, parseKey } from '../files/index.js';
import { uploadUrlFor } from './presigned-put.js';
import { isFinal, noError, toUploadSession } from './sessions.js';
import { openSlot } from './slots.js';
import type { UploadSessionRow } from './tables.js';
import { tusUrlFor } from './tus-url.js';

const sessionLife = day;

const totalSize = (files: UploadBatchRequest['files']): number =>
  files.reduce((sum, file) => sum + (file.size ?? 0), 0);

function detailsIn({ alt, description, tags, fields }: DetailsChange): string | null {
  const details = JSON.stringify({ alt, description, tags, fields });
  return details === '{}' ? null : details;
}

/** The batch is checked as a whole, and its storage reserved, before anything is created. */
export async function createBatch(
  services: Services,
  by: WorkspaceActor,
  request: UploadBatchRequest,
  alongWith?: (tx: LockedTx, batch: NewUploadBatch) => Promise<void>,
): Promise<NewUploadBatch> {
  // Asked here, since a transaction cannot wait for the disk, but told only after the plan's own refusals.
  const noRoom = await services.blobs.requireRoom(totalSize(request.files)).catch((error: Error) => error);
  return writeLocked(services.db, by.workspaceId, async (tx, workspace) => {
    const batch = await openBatch(services, tx, workspace, by, request);
    if (noRoom) throw noRoom;
    await alongWith?.(tx, batch);
    return batch;
  });
}

async function openBatch(
  services: Services,
  tx: LockedTx,
  workspace: Locked<WorkspaceRow>,
  by: WorkspaceActor,
  request: UploadBatchRequest,
): Promise<NewUploadBatch> {
  if ((await findFile(tx, request.bucketId))?.workspace_id === workspace.id) fail(400, 'Uploads require a bucket');
  const bucket = await getBucket(tx, workspace.id, request.bucketId);
  const files = request.files.map((file) => {
    const size = file.size ?? fail(422, { code: 'upload_size_required', message: `Give the size of ${file.filename}` });
    requireUploadSize(services, workspace, size);
    return { ...file, ...parseKey(normalizeFolder(file.path) + baseName(file.filename)), size };
  });
  requireStorage(services, workspace, totalSize(request.files), 'usage_limit_exceeded');

  const id = newId();
  const now = services.clock.now();
  const place = { workspace_id: workspace.id, bucket_id: bucket.id };
  await insertRow(tx, 'upload_batches', { id, ...place, created_at: now });
  const sessions: NewUploadBatch['files'] = [];
  for (const [position, file] of files.entries()) {
    const slot = { workspaceId: workspace.id, bucketId: bucket.id, size: file.size, declaredType: file.contentType };
    // The session's own expiry releases the slot.
    const slot_id = await openSlot(services, tx, { ...slot, purpose: 'session', reserve: true, expiresAt: null });
    const row: UploadSessionRow = {
      id: newId(),
      batch_id: id,
      ...place,
      position,
      slot_id,
      filename: file.name,
      path: file.parent,
      content_type: file.contentType,
      visibility: file.visibility ?? null,
      details: detailsIn(file),
      expected_size: file.size,
      status: 'created',
      file_id: null,
      revision_id: null,
      revision_number: null,
      ...noError,
      idempotency_key: null,
      user_id: by.userId,
      key_id: by.keyId,
      created_at: now,
      updated_at: now,
      expires_at: now + sessionLife,
    };
    await insertRow(tx, 'upload_sessions', row);
    const tusUrl = tusUrlFor(services, { kind: 'session', id: row.id });
    sessions.push({ ...toUploadSession(row), uploadUrl: uploadUrlFor(services, slot_id), tusUrl });
  }
  return { id, status: 'active', totalFiles: sessions.length, files: sessions };
}

export async function readBatch(db: Reader, workspaceId: string, id: string): Promise<UploadBatch> {
  const rows = await db
    .selectFrom('upload_sessions')
    .selectAll()
    .where('batch_id', '=', id)
    .where('workspace_id', '=', workspaceId)
    .orderBy('position')
    .execute();
  if (rows.length === 0) fail(404, 'Upload batch not found');
  const failedFiles = rows.filter((row) => row.status === 'failed' || row.status === 'blocked').length;
  const ended = failedFiles > 0 ? 'partial' : 'complete';
  return {
    id,
    status: rows.every((row) => isFinal(row.status)) ? ended : 'active',
    totalFiles: rows.length,
    completedFiles: rows.filter((row) => row.status === 'ready').length,
    failedFiles,
    files: rows.map(toUploadSession),
  };
}
