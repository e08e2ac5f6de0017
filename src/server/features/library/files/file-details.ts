import type { FocalPoint } from '../../../../contract/delivery.js';
import type { Tx } from '../../../platform/db/index.js';
import type { LockedTx } from '../../locked.js';
import type { FileRow } from './tables.js';

export async function setFocalPoint(tx: Tx, file: FileRow, point: FocalPoint | null): Promise<void> {
  const change = { focal_x: point?.x ?? null, focal_y: point?.y ?? null };
  await tx.updateTable('files').set(change).where('id', '=', file.id).execute();
}

/** Replaces the S3 headers and metadata of the current revision. The file counts as modified, with no new revision. */
export async function setCurrentAttributes(
  tx: LockedTx,
  file: FileRow,
  attributes: string,
  now: number,
): Promise<void> {
  await tx
    .updateTable('revisions')
    .set({ attributes })
    .where('file_id', '=', file.id)
    .where('number', '=', file.current_number)
    .execute();
  await tx.updateTable('files').set({ updated_at: now }).where('id', '=', file.id).execute();
}

/** For what S3 stores beside a revision without counting it as modified, such as tags. */
export async function setRevisionAttributes(
  tx: LockedTx,
  revisionId: string,
  attributes: string | null,
): Promise<void> {
  await tx.updateTable('revisions').set({ attributes }).where('id', '=', revisionId).execute();
}
