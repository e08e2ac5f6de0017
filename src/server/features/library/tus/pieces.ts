import { fail } from '../../../http/errors.js';
import type { Reader } from '../../../platform/db/index.js';
import { MiB } from '../../../platform/sizes.js';
import { writeLocked } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';
import { stageUpload } from '../files/index.js';
import { fillSlot, findSlot, type SlotRow } from '../uploads/index.js';
import { splitStream } from './split-stream.js';
import type { PieceRow } from './tables.js';

/** A long request is stored as it comes, so that a crash loses no more of it than this. */
const pieceSize = 16 * MiB;
/** Every piece costs a file and two rows, so an upload may not be sent a few bytes at a time. */
const maxPieces = (size: number): number => 2000 + Math.ceil(size / (MiB / 4));

type Progress = Pick<PieceRow, 'position' | 'end_offset'>;

export async function lastPiece(db: Reader, slotId: string): Promise<Progress> {
  const last = await db
    .selectFrom('tus_pieces')
    .select(['position', 'end_offset'])
    .where('slot_id', '=', slotId)
    .orderBy('position', 'desc')
    .limit(1)
    .executeTakeFirst();
  return last ?? { position: -1, end_offset: 0 };
}

const conflict = () => fail(409, 'Upload-Offset conflict: ask for the offset with HEAD and go on from there');

/** Stores the bytes that follow `offset`, and gives the new offset. */
export async function appendPieces(
  services: Services,
  slot: SlotRow,
  offset: number,
  source: AsyncIterable<Buffer>,
): Promise<number> {
  let last = await lastPiece(services.db.read, slot.id);
  if (last.end_offset !== offset) conflict();
  for await (const bytes of splitStream(source, pieceSize)) last = await appendPiece(services, slot, last, bytes);
  return last.end_offset;
}

async function appendPiece(
  services: Services,
  slot: SlotRow,
  last: Progress,
  bytes: AsyncIterable<Buffer>,
): Promise<Progress> {
  const { db, blobs } = services;
  const limit = maxPieces(slot.expected_size);
  if (last.position + 1 >= limit) fail(413, `This upload takes at most ${limit} requests; send larger chunks`);
  const blob = await stageUpload(services, slot.workspace_id, bytes, { maxSize: slot.expected_size - last.end_offset });
  const piece = { slot_id: slot.id, position: last.position + 1, end_offset: last.end_offset + blob.size };
  try {
    await writeLocked(db, slot.workspace_id as string, async (tx) => {
      const latest = await findSlot(tx, slot.id);
      if (!latest || latest.is_sealed) fail(410, 'This upload no longer takes bytes');
      // Another node may have taken the same bytes meanwhile.
      if (latest.blob_id || (await lastPiece(tx, slot.id)).position !== last.position) conflict();
      await blobs.adopt(tx, blob);
      await tx
        .insertInto('tus_pieces')
        .values({ ...piece, blob_id: blob.id })
        .execute();
    });
  } catch (error) {
    await blobs.discard(blob);
    throw error;
  }
  return piece;
}

/** Streams a whole upload's pieces into its slot, and frees them. */
export async function joinPieces(services: Services, slotId: string): Promise<void> {
  const { db, blobs } = services;
  const pieces = await db.read
    .selectFrom('tus_pieces')
    .innerJoin('blobs', 'blobs.id', 'tus_pieces.blob_id')
    .select(['blobs.id', 'blobs.size', 'blobs.sha256', 'blobs.wrapped_key'])
    .where('slot_id', '=', slotId)
    .orderBy('position')
    .execute();
  async function* joined(): AsyncIterable<Buffer> {
    for (const piece of pieces) yield* blobs.stream(piece);
  }
  try {
    await blobs.requireRoom(pieces.reduce((sum, piece) => sum + piece.size, 0));
    await fillSlot(services, slotId, joined());
  } catch (error) {
    // Another node that joined them first has taken the pieces away.
    if (!(await findSlot(db.read, slotId))?.blob_id) throw error;
  }
  await db.write((tx) => tx.deleteFrom('tus_pieces').where('slot_id', '=', slotId).execute());
  // No quota counts the second copy, so it does not wait for the collector.
  for (const piece of pieces) await blobs.discard(piece);
}
