import type { Verdict } from '../../../platform/malware/index.js';
import type { LockedTx } from '../../locked.js';
import { isClean } from './queries.js';
import { scanColumnsOf } from './scan-before-commit.js';
import type { RevisionRow } from './tables.js';

/** Returns the revision as it now is, or undefined if it is gone or has a final result already. */
export async function storeScanResult(
  tx: LockedTx,
  revisionId: string,
  verdict: Verdict,
  now: number,
): Promise<RevisionRow | undefined> {
  const revision = await tx
    .updateTable('revisions')
    .set(scanColumnsOf(verdict, now))
    .where('id', '=', revisionId)
    .where('scan_status', 'in', ['pending', 'error'])
    .returningAll()
    .executeTakeFirst();
  if (revision && isClean(verdict.status) && revision.published_at !== null) await offerAsFallback(tx, revision);
  return revision;
}

/** A revision that was replaced before its scan ended is still the best stand-in for its successor. */
export async function offerAsFallback(tx: LockedTx, { file_id, number }: RevisionRow): Promise<void> {
  await tx
    .updateTable('files')
    .set({ fallback_number: number })
    .where('id', '=', file_id)
    .where('current_number', '>', number)
    .where((eb) => eb('fallback_number', 'is', null).or('fallback_number', '<', number))
    .execute();
}
