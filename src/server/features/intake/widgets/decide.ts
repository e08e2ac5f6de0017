import type { Timing } from '../../../../contract/schedules.js';
import { ApiError, fail } from '../../../http/errors.js';
import { day, minute } from '../../../platform/clock.js';
import type { Tx } from '../../../platform/db/index.js';
import type { Chore } from '../../../platform/jobs/index.js';
import { recordAudit, type WorkspaceActor } from '../../core/events/index.js';
import { lockWorkspace } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';
import { readTimes, type Times } from '../../library/schedules/index.js';
import { releaseSlot } from '../../library/uploads/index.js';
import { approveCandidate, getCandidate, nothingToReviewMessage, requireSchedulable } from '../candidates/index.js';
import { collectionFileAdded } from './hooks.js';
import { findDestination, getSubmission } from './queries.js';
import type { UploadRow } from './tables.js';

const verbs = { approved: 'approve', rejected: 'reject', failed: 'fail' };

/** Records the decision and lets go of the bytes. 409 if another decision came first. */
async function settle(
  services: Services,
  tx: Tx,
  by: WorkspaceActor,
  upload: UploadRow,
  status: keyof typeof verbs,
  assetId: string | null = null,
): Promise<void> {
  await lockWorkspace(tx, by.workspaceId);
  const { numUpdatedRows } = await tx
    .updateTable('widget_submissions')
    .set({ status, slot_id: null, result_file_id: assetId })
    .where('id', '=', upload.id)
    .where('status', '=', 'awaiting_approval')
    .executeTakeFirst();
  if (numUpdatedRows === 0n) fail(409, nothingToReviewMessage);
  await releaseSlot(tx, upload.slot_id);
  await recordAudit(services, tx, by, {
    action: `widget.submission_${verbs[status]}`,
    success: status !== 'failed',
    metadata: { widgetId: upload.widget_id, submissionId: upload.id, filename: upload.filename, assetId },
  });
}

/** What waiting will not mend. A full workspace or a scanner that is down leaves the upload in place. */
const isFaultOfFile = (error: unknown): error is ApiError =>
  error instanceof ApiError && [413, 415, 422].includes(error.status) && error.code !== 'storage_quota_exceeded';

/** Makes an upload a file or a revision, and returns its asset id. One that can never be is marked `failed`. */
export async function publish(services: Services, by: WorkspaceActor, upload: UploadRow, folder: string, times: Times) {
  const { db, hooks } = services;
  const giveUp = async (status: number, reason: string) => {
    await db.write((tx) => settle(services, tx, by, upload, 'failed'));
    return fail(status, reason);
  };
  const candidate = await getCandidate(services, upload.slot_id, 409);
  const destination = await findDestination(db.read, upload, folder);
  if (!destination) return giveUp(409, "The widget's destination no longer exists");
  requireSchedulable(destination, times);
  try {
    const approved = await approveCandidate(services, by, { candidate, destination, times }, async (tx, { file }) => {
      await settle(services, tx, by, upload, 'approved', file.id);
      const widget = tx.selectFrom('widgets').select('collection_id').where('id', '=', upload.widget_id);
      const collectionId = (await widget.executeTakeFirst())?.collection_id;
      if (!collectionId) return;
      await hooks.fire(tx, collectionFileAdded, { workspaceId: by.workspaceId, collectionId, fileId: file.id });
    });
    return approved.file.id;
  } catch (error) {
    if (isFaultOfFile(error)) return giveUp(422, error.message);
    throw error;
  }
}

export async function approveSubmission(
  services: Services,
  by: WorkspaceActor,
  id: string,
  timing: Timing,
): Promise<string> {
  const now = services.clock.now();
  const upload = await getSubmission(services.db.read, by.workspaceId, id, now);
  if (upload.status === 'expired') fail(410, 'The upload waited for more than seven days, and has been deleted');
  return publish(services, by, upload, 'widget-submissions/', readTimes(now, timing));
}

export async function rejectSubmission(services: Services, tx: Tx, by: WorkspaceActor, id: string): Promise<void> {
  const upload = await getSubmission(tx, by.workspaceId, id, services.clock.now());
  if (upload.status !== 'awaiting_approval') fail(409, nothingToReviewMessage);
  await settle(services, tx, by, upload, 'rejected');
}

/** The bytes go with their slots, which expire at the same moments. */
export const expireUploads = ({ db, clock }: Services): Chore => ({
  name: 'expire-widget-uploads',
  every: 10 * minute,
  run: () =>
    db.write(async (tx) => {
      await tx
        .updateTable('widget_submissions')
        .set({ status: 'expired', slot_id: null })
        .where('status', '=', 'awaiting_approval')
        .where('expires_at', '<=', clock.now())
        .execute();
      await tx
        .deleteFrom('widget_submissions')
        .where('status', '=', 'uploading')
        .where('expires_at', '<=', clock.now() - day)
        .execute();
    }),
});
