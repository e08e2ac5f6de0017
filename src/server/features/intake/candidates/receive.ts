import { fail } from '../../../http/errors.js';
import type { StoredBlob } from '../../../platform/blobs/index.js';
import { insertRow, type Tx } from '../../../platform/db/index.js';
import { detectType } from '../../../platform/file-types/index.js';
import { type Listener, on } from '../../../platform/hooks.js';
import { requireStorage, requireUploadSize } from '../../core/plans/index.js';
import { lockWorkspace } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';
import { findSlot, openSlot, reserveSlotSize, sealSlot, slotFilling } from '../../library/uploads/index.js';
import { scanCandidateJob } from './scan.js';

const purpose = 'intake';
const noRoom = 'temporary_intake_storage_limit';

export interface DeclaredUpload {
  size: number;
  declaredType: string;
  /** When to give the room back if nothing was handed in. */
  expiresAt: number;
}

/** Reserves room for an outsider's bytes, and returns the slot that takes them. */
export async function reserveSlot(
  services: Services,
  tx: Tx,
  workspaceId: string,
  file: DeclaredUpload,
): Promise<string> {
  const { workspace } = await lockWorkspace(tx, workspaceId);
  requireUploadSize(services, workspace, file.size);
  requireStorage(services, workspace, file.size, noRoom);
  return openSlot(services, tx, { ...file, workspaceId, purpose, reserve: true });
}

/**
 * A slot that takes room only once its bytes arrive, for where anyone may ask for one.
 * `promised` is what the same sender has announced and not yet sent, which counts against that sender alone.
 */
export async function offerSlot(
  services: Services,
  tx: Tx,
  workspaceId: string,
  file: DeclaredUpload,
  promised: number,
) {
  const { workspace } = await lockWorkspace(tx, workspaceId);
  requireUploadSize(services, workspace, file.size);
  requireStorage(services, { ...workspace, reserved_bytes: workspace.reserved_bytes + promised }, file.size, noRoom);
  return openSlot(services, tx, { ...file, workspaceId, purpose, reserve: false });
}

export const reserveOnArrival = (services: Services): Listener =>
  on(slotFilling, async (tx, slot) => {
    if (slot.purpose !== purpose || slot.reserved_bytes > 0 || !slot.workspace_id) return;
    const { locked, workspace } = await lockWorkspace(tx, slot.workspace_id);
    if (await reserveSlotSize(locked, slot)) requireStorage(services, workspace, slot.expected_size, noRoom);
  });

export interface ReceivedUpload {
  slotId: string;
  blob: StoredBlob;
  filename: string;
  mime: string;
  source: 'detected';
}

/** What is in a slot, by its bytes. Undefined if they have not arrived. */
export async function inspectSlot(
  { db, blobs }: Services,
  slotId: string | null,
  filename: string,
): Promise<ReceivedUpload | undefined> {
  const slot = await findSlot(db.read, slotId);
  const blob = slot?.blob_id && (await blobs.find(db.read, slot.blob_id));
  if (!blob) return undefined;
  return { slotId: slot.id, blob, filename, mime: await detectType(blobs, blob, filename), source: 'detected' };
}

/** Fixes the inspected bytes for good and queues their scan. Without an expiry they wait until someone decides. */
export async function submitCandidate(
  { settings, clock, jobs }: Services,
  tx: Tx,
  workspaceId: string,
  { slotId, blob, filename, mime }: ReceivedUpload,
  expiresAt: number | null = null,
  submittedAt = clock.now(),
): Promise<void> {
  const slot = await sealSlot(tx, slotId, expiresAt);
  if (slot?.blob_id !== blob.id) fail(409, 'The bytes changed while they were being handed in; try again');
  await insertRow(tx, 'candidates', {
    slot_id: slotId,
    workspace_id: workspaceId,
    filename,
    mime,
    scan_status: settings.clamd ? 'pending' : null,
    scan_details: null,
    submitted_at: submittedAt,
  });
  if (settings.clamd) await jobs.enqueue(tx, scanCandidateJob, { slotId }, { workspaceId });
}

/** Takes a file out of review. Its slot keeps the bytes until it expires. */
export async function withdrawCandidate(tx: Tx, slotId: string | null): Promise<void> {
  await tx.deleteFrom('candidates').where('slot_id', '=', slotId).execute();
}
