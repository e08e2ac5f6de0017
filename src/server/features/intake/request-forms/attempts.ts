import { hour } from '../../../platform/clock.js';
import type { Tx } from '../../../platform/db/index.js';
import { releaseSlot } from '../../library/uploads/index.js';

export const attemptTtl = 6 * hour;

type Scope = { formId: string } | { submissionId: string; fieldId?: string };

/** Forgets uploads that were never confirmed, and frees their room. */
export async function dropAttempts(tx: Tx, scope: Scope): Promise<void> {
  let attempts = tx.deleteFrom('form_files').where('status', '=', 'uploading');
  if ('formId' in scope) {
    const submissions = tx.selectFrom('form_submissions').select('id').where('form_id', '=', scope.formId);
    attempts = attempts.where('submission_id', 'in', submissions);
  } else {
    attempts = attempts.where('submission_id', '=', scope.submissionId);
    if (scope.fieldId) attempts = attempts.where('field_id', '=', scope.fieldId);
  }
  for (const { slot_id } of await attempts.returning('slot_id').execute()) await releaseSlot(tx, slot_id);
}

export async function setActiveUntil(tx: Tx, submissionId: string, active_until: number | null): Promise<void> {
  await tx.updateTable('form_submissions').set({ active_until }).where('id', '=', submissionId).execute();
}
