import type { PublicReplacementRequest } from '../../../../contract/replacement-requests.js';
import { anonymousActor } from '../../../http/caller.js';
import { fail } from '../../../http/errors.js';
import { hour } from '../../../platform/clock.js';
import { hashToken } from '../../../platform/crypto/tokens.js';
import type { Reader, Tx } from '../../../platform/db/index.js';
import { notify } from '../../alerts/notifications/index.js';
import { getWorkspace, lockWorkspace } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';
import { findFile } from '../../library/files/index.js';
import { publicationsOf } from '../../library/schedules/index.js';
import { releaseSlot, setSlotType, uploadUrlFor } from '../../library/uploads/index.js';
import {
  findTargetBucket,
  inspectSlot,
  maxIntakeBytes,
  readFilename,
  requireAtMost,
  requireFits,
  reserveSlot,
  sizeLimitOf,
  submitCandidate,
} from '../candidates/index.js';
import { auditRequest } from './manage-requests.js';
import { isOpen, type NamedRequest, selectRequests, toRequest, updateRequest } from './queries.js';

/** Long enough for 2 GB on a slow line. */
const draftLife = 6 * hour;
const foreignKey = "The tempKey is not that of this request's latest upload";

async function getByToken({ clock }: Services, db: Reader, token: string): Promise<NamedRequest> {
  const found = await selectRequests(db).where('token_hash', '=', hashToken(token)).executeTakeFirst();
  const request = found ?? fail(404, 'Replacement request not found');
  const isClosed = request.status === 'rejected' || request.status === 'revoked';
  if (isClosed || !(await findFile(db, request.file_id))) fail(410, 'This request has been closed');
  return request.expires_at <= clock.now() ? fail(410, 'This link has expired') : request;
}

async function getOpen(services: Services, db: Reader, token: string): Promise<NamedRequest> {
  const request = await getByToken(services, db, token);
  return isOpen(request) ? request : fail(409, 'A file has already been approved for this request');
}

async function lockOpen(services: Services, tx: Tx, workspaceId: string, token: string): Promise<NamedRequest> {
  await lockWorkspace(tx, workspaceId);
  return getOpen(services, tx, token);
}

export async function readByToken(services: Services, token: string): Promise<PublicReplacementRequest> {
  const db = services.db.read;
  const request = await getByToken(services, db, token);
  const { name } = await getWorkspace(db, request.workspace_id);
  const publicationOf = await publicationsOf(db, [request]);
  return {
    ...toRequest(request, publicationOf(request)),
    assetName: request.asset_name,
    workspaceName: name,
    canUpload: isOpen(request),
    maxBytes: Math.min(maxIntakeBytes, sizeLimitOf(await findTargetBucket(db, request.file_id, null))),
  };
}

export async function startUpload(services: Services, token: string, size: number, declaredType: string) {
  const { db, blobs, clock } = services;
  const { workspace_id, file_id } = await getOpen(services, db.read, token);
  requireAtMost(maxIntakeBytes, size);
  requireFits(await findTargetBucket(db.read, file_id, null), size);
  await blobs.requireRoom(size);
  const tempKey = await db.write(async (tx) => {
    const request = await lockOpen(services, tx, workspace_id, token);
    await releaseSlot(tx, request.draft_slot_id);
    const expiresAt = clock.now() + draftLife;
    const slotId = await reserveSlot(services, tx, workspace_id, { size, declaredType, expiresAt });
    await updateRequest(tx, request.id, { draft_slot_id: slotId });
    return slotId;
  });
  return { uploadUrl: uploadUrlFor(services, tempKey), tempKey };
}

interface UploadSubmission {
  tempKey: string;
  filename: string;
  contentType?: string | null | undefined;
}

/** Safe to repeat. */
export async function submitUpload(
  services: Services,
  token: string,
  { tempKey, contentType, ...given }: UploadSubmission,
) {
  const { db, clock } = services;
  const { workspace_id: workspaceId, file_id, slot_id, draft_slot_id } = await getOpen(services, db.read, token);
  if (tempKey !== draft_slot_id && tempKey !== slot_id) fail(400, foreignKey);
  const arrival =
    (await inspectSlot(services, tempKey, readFilename(given.filename))) ??
    fail(400, 'The uploaded file is missing, or does not have the declared size');
  const { filename, mime, blob } = arrival;
  if (tempKey !== slot_id) requireFits(await findTargetBucket(db.read, file_id, null), blob.size, arrival);

  return db.write(async (tx) => {
    const request = await lockOpen(services, tx, workspaceId, token);
    const answer = { submitted: true, filename, byteSize: blob.size };
    if (tempKey === request.slot_id) return { ...answer, filename: request.filename ?? filename };
    if (tempKey !== request.draft_slot_id) fail(400, foreignKey);
    await releaseSlot(tx, request.slot_id);
    await submitCandidate(services, tx, workspaceId, arrival);
    if (contentType) await setSlotType(tx, tempKey, contentType);
    await updateRequest(tx, request.id, {
      status: 'submitted',
      slot_id: tempKey,
      draft_slot_id: null,
      filename,
      mime,
      byte_size: blob.size,
      submitted_at: clock.now(),
    });
    await auditRequest(services, tx, { ...anonymousActor, workspaceId }, request, 'submit');
    await notify(services, tx, {
      workspaceId,
      kind: 'replacement.submitted',
      title: `A new version of ${request.asset_name} awaits review`,
      body: `${request.recipient_name ?? 'Someone'} sent ${filename}.`,
      path: '/review',
      resource: { assetId: request.file_id, requestId: request.id },
    });
    return answer;
  });
}
