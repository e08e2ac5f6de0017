import { second } from '../../../platform/clock.js';
import { prepared } from '../../../platform/db/index.js';
import type { LockedTx } from '../../locked.js';
import { findRevision, isClean } from './queries.js';
import type { FileRow } from './tables.js';

const update = prepared((db, file: FileRow) =>
  db
    .updateTable('files')
    .set({
      current_number: file.current_number,
      fallback_number: file.fallback_number,
      last_number: file.last_number,
      updated_at: file.updated_at,
      validator_at: file.validator_at,
    })
    .where('id', '=', file.id),
);

/** Points a file at one of its revisions and returns the file as it now is. */
export async function makeCurrent(tx: LockedTx, file: FileRow, number: number, now: number): Promise<FileRow> {
  const previous = await findRevision(tx, file.id, file.current_number);
  const changed = {
    ...file,
    current_number: number,
    fallback_number: previous && isClean(previous.scan_status) ? previous.number : file.fallback_number,
    last_number: Math.max(file.last_number, number),
    updated_at: Math.max(now, file.updated_at),
    validator_at: Math.max(now, (Math.floor(file.validator_at / second) + 1) * second),
  };
  await update(tx, changed);
  return changed;
}
