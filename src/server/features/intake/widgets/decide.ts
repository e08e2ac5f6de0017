import type { WidgetApproval } from '../../../../contract/widgets.js';
import { ApiError, fail } from '../../../http/errors.js';
import { day, minute } from '../../../platform/clock.js';
import type { Tx } from '../../../platform/db/index.js';
import type { Chore } from '../../../platform/jobs/index.js';
import { recordAudit, type WorkspaceActor } from '../../core/events/index.js';
import { lockWorkspace } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';
import { readTimes, type Times } from '../../library/schedules/index.js';
import { releaseSlot } from '../../library/uploads/index.js';
import {
  approveCandidate,
  getCandidate,
  inspectSlot,
  nothingToReviewMessage,
  requireSchedulable,
  submitCandidate,
  withdrawCandidate,
} from '../candidates/index.js';
import { collectionFileAdded } from './hooks.js';
import { canReopen, findDestination, getSubmission } from './queries.js';
import type { UploadRow } from './tables.js';

const verbs = { approved: 'approve', rejected: 'reject', failed: 'fail', awaiting_approval: 'reopen' };
const notFailedMessage = 'Only an upload that has failed can return to review';

type Change = Partial<UploadRow> & { status: keyof typeof verbs };

/** Records a change of status. 409 if another came first. */
async function record(services: Services, tx: Tx, by: WorkspaceActor, upload: UploadRow, change: Change) {
  const isReopening = change.status === 'awaiting_approval';
  await lockWorkspace(tx, by.workspaceId);
  const { numUpdatedRows } = await tx
    .updateTable('widget_submissions')
    .set(change)
    .where('id', '=', upload.id)
    .where('status', '=', isReopening ? 'failed' : 'awaiting_approval')
    .executeTakeFirst();
  if (numUpdatedRows === 0n) fail(409, isReopening ? notFailedMessage : nothingToReviewMessage);
  if (change.slot_id === null) await releaseSlot(tx, upload.slot_id);
  else if (change.status === 'failed') await withdrawCandidate(tx, upload.slot_id);
  const assetId = change.result_file_id ?? null;
  await recordAudit(services, tx, by, {
    action: `widget.submission_${verbs[change.status]}`,
    success: change.status !== 'failed',
    metadata: { widgetId: upload.widget_id, submissionId: upload.id, filename: upload.filename, assetId },
  });
}

/** What waiting will not mend. A full workspace or a scanner that is down leaves the upload in review. */
const isFaultOfFile = (error: unknown): error is ApiError =>
  error instanceof ApiError && [413, 415, 422].includes(error.status) && error.code !== 'storage_quota_exceeded';

/** Makes an upload a file or a revision, and returns its asset id. One that its destination refuses is marked `failed`. */
export async function publish(services: Services, by: WorkspaceActor, upload: UploadRow, folder: string, times: Times) {
  const { db, hooks } = services;
  const markFailed = (change = {}) =>
    db.write((tx) => record(services, tx, by, upload, { status: 'failed', ...change }));
  const candidate = await getCandidate(services, upload.slot_id, 409);
  const destination = await findDestination(db.read, upload, folder);
  if (!destination) {
    await markFailed();
    fail(409, "The widget's destination no longer exists");
  }
  requireSchedulable(destination, times);
  try {
    const approved = await approveCandidate(services, by, { candidate, destination, times }, async (tx, result) => {
      const fileId = result.file.id;
      const schedule_id = times.publishAt === null ? null : result.scheduledJobId;
      await record(services, tx, by, upload, {
        status: 'approved',
        slot_id: null,
        result_file_id: fileId,
        schedule_id,
      });
      const widget = tx.selectFrom('widgets').select('collection_id').where('id', '=', upload.widget_id);
      const collectionId = (await widget.executeTakeFirst())?.collection_id;
      if (collectionId)
        await hooks.fire(tx, collectionFileAdded, { workspaceId: by.workspaceId, collectionId, fileId });
    });
    return approved.file.id;
  } catch (error) {
    if (!isFaultOfFile(error)) throw error;
    // No other destination would take malware, so it is not kept.
    await markFailed(error.code === 'malware_detected' ? { slot_id: null } : {});
    return fail(422, error.message);
  }
}

export async function approveSubmission(
  services: Services,
  by: WorkspaceActor,
  id: string,
  { bucketId, ...timing }: WidgetApproval,
): Promise<string> {
  const { db, clock } = services;
  let upload = await getSubmission(db.read, by.workspaceId, id, clock.now());
  if (upload.status === 'expired') fail(410, 'The upload waited for more than seven days, and has been deleted');
  if (bucketId) {
    upload = { ...upload, mode: 'create', bucket_id: bucketId };
    if (!(await findDestination(db.read, upload))) fail(422, 'The bucket is not in this workspace');
  }
  return publish(services, by, upload, 'widget-submissions/', readTimes(clock.now(), timing));
}

export async function rejectSubmission(services: Services, tx: Tx, by: WorkspaceActor, id: string): Promise<void> {
  const upload = await getSubmission(tx, by.workspaceId, id, services.clock.now());
  if (upload.status !== 'awaiting_approval') fail(409, nothingToReviewMessage);
  await record(services, tx, by, upload, { status: 'rejected', slot_id: null });
}

/** It has what is left of its seven days. */
export async function reopenSubmission(services: Services, by: WorkspaceActor, id: string): Promise<void> {
  const { db, clock } = services;
  const upload = await getSubmission(db.read, by.workspaceId, id, clock.now());
  if (upload.status !== 'failed') fail(409, notFailedMessage);
  const kept = canReopen(upload, clock.now()) && (await inspectSlot(services, upload.slot_id, upload.filename));
  if (!kept) fail(410, 'The upload has been deleted');
  await db.write(async (tx) => {
    await record(services, tx, by, upload, { status: 'awaiting_approval' });
    await submitCandidate(services, tx, by.workspaceId, kept, upload.expires_at, upload.created_at);
  });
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
