import { sql } from 'kysely';
import { fail } from '../../../http/errors.js';
import type { ByteSource, StagedBlob } from '../../../platform/blobs/index.js';
import { minute } from '../../../platform/clock.js';
import { insertRow, prepared, prune, type Reader, type Tx } from '../../../platform/db/index.js';
import { Hook } from '../../../platform/hooks.js';
import { newUnguessableId } from '../../../platform/ids.js';
import type { Chore } from '../../../platform/jobs/index.js';
import type { Services } from '../../feature.js';
import type { LockedTx } from '../../locked.js';
import { stageUpload } from '../files/index.js';
import type { SlotRow } from './tables.js';

export interface NewSlot {
  workspaceId: string | null;
  bucketId?: string;
  purpose: string;
  size: number;
  declaredType: string;
  /** Whether the size counts against storage. Check `requireStorage` first. */
  reserve: boolean;
  expiresAt: number | null;
}

export async function openSlot({ clock }: Services, tx: Tx, slot: NewSlot): Promise<string> {
  const id = newUnguessableId();
  await insertRow(tx, 'upload_slots', {
    id,
    workspace_id: slot.workspaceId,
    bucket_id: slot.bucketId ?? null,
    purpose: slot.purpose,
    expected_size: slot.size,
    declared_type: slot.declaredType,
    reserved_bytes: slot.reserve ? slot.size : 0,
    is_sealed: 0,
    created_at: clock.now(),
    expires_at: slot.expiresAt,
  });
  return id;
}

const byId = prepared((db, { id }: { id: string | null }) =>
  db.selectFrom('upload_slots').selectAll().where('id', '=', id),
);

export async function findSlot(db: Reader, id: string | null): Promise<SlotRow | undefined> {
  return (await byId(db, { id }))[0];
}

/** All of a slot's bytes have arrived, and are about to be kept. A listener that throws refuses them. */
export const slotFilling = new Hook<SlotRow>('slot filling');

const closed = 'This upload no longer takes bytes';

/** Stores exactly the declared number of bytes, in place of any sent before. 409 once the slot is sealed or gone. */
export async function fillSlot(services: Services, slotId: string | null, source: ByteSource): Promise<StagedBlob> {
  const { db, blobs, hooks } = services;
  const slot = await findSlot(db.read, slotId);
  if (!slot || slot.is_sealed) fail(409, closed);
  const blob = await stageUpload(services, slot.workspace_id, source, { size: slot.expected_size });
  const keep = async (tx: Tx) => {
    await hooks.fire(tx, slotFilling, slot);
    await blobs.adopt(tx, blob);
    const update = tx
      .updateTable('upload_slots')
      .set({ blob_id: blob.id })
      .where('id', '=', slot.id)
      .where('is_sealed', '=', 0);
    return (await update.executeTakeFirst()).numUpdatedRows > 0n;
  };
  const filled = await db.write(keep).catch(async (error) => {
    await blobs.discard(blob);
    throw error;
  });
  // Sending again and again must not pile up bytes that no quota counts.
  const surplus = filled ? slot.blob_id : blob.id;
  if (surplus) await blobs.discard({ id: surplus });
  return filled ? blob : fail(409, closed);
}

/** Fixes the slot's bytes, and keeps it until `expiresAt`. Returns it as it then is, with or without a blob. */
export function sealSlot(tx: Tx, id: string | null, expiresAt: number | null): Promise<SlotRow | undefined> {
  return tx
    .updateTable('upload_slots')
    .set({ is_sealed: 1, expires_at: expiresAt })
    .where('id', '=', id)
    .returningAll()
    .executeTakeFirst();
}

/** Gives a slot bytes that are stored already, so that none is copied. */
export async function fillSlotWithBlob(tx: Tx, id: string | null, blobId: string): Promise<void> {
  await tx.updateTable('upload_slots').set({ blob_id: blobId }).where('id', '=', id).execute();
}

export async function setSlotType(tx: Tx, id: string, declaredType: string): Promise<void> {
  await tx.updateTable('upload_slots').set({ declared_type: declaredType }).where('id', '=', id).execute();
}

/** Makes the slot's size count against storage. False if it did already, or the slot is gone. */
export async function reserveSlotSize(tx: LockedTx, slot: SlotRow): Promise<boolean> {
  const { numUpdatedRows } = await tx
    .updateTable('upload_slots')
    .set({ reserved_bytes: slot.expected_size })
    .where('id', '=', slot.id)
    .where('reserved_bytes', '=', 0)
    .executeTakeFirst();
  return numUpdatedRows > 0n;
}

const deleteSlot = prepared((db, { id }: { id: string | null }) =>
  db.deleteFrom('upload_slots').where('id', '=', id).returningAll(),
);

/** Frees the reservation, and the bytes unless a revision names them. Undefined if it was already released. */
export async function releaseSlot(tx: Tx, id: string | null): Promise<SlotRow | undefined> {
  return (await deleteSlot(tx, { id }))[0];
}

export const expireSlots = ({ db, clock }: Services): Chore => ({
  name: 'expire-upload-slots',
  every: minute,
  run: (signal) => prune(db, 'upload_slots', sql`expires_at <= ${clock.now()}`, signal),
});
