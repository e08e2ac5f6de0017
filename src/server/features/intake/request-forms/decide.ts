import type { FileDecision } from '../../../../contract/request-forms.js';
import { fail } from '../../../http/errors.js';
import type { Reader, Tx } from '../../../platform/db/index.js';
import { recordAudit, type WorkspaceActor } from '../../core/events/index.js';
import { writeLocked } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';
import { findBucket } from '../../library/buckets/index.js';
import { findFile } from '../../library/files/index.js';
import { readTimes } from '../../library/schedules/index.js';
import { releaseSlot } from '../../library/uploads/index.js';
import { approveCandidate, type Destination, getCandidate, nothingToReviewMessage } from '../candidates/index.js';
import { getFormFile } from './queries.js';
import type { FormFileRow } from './tables.js';

export async function decideFile(services: Services, by: WorkspaceActor, id: string, decision: FileDecision) {
  const { db, clock } = services;
  const record = async (tx: Tx, file: FormFileRow, change: Partial<FormFileRow>) => {
    const note = decision.note?.trim() || file.note;
    await tx
      .updateTable('form_files')
      .set({ ...change, note })
      .where('id', '=', file.id)
      .execute();
    const metadata = { fileId: file.id, filename: file.filename, assetId: change.result_file_id, note };
    await recordAudit(services, tx, by, { action: `request_form.file_${decision.action}`, metadata });
  };

  if (decision.action === 'approve') {
    const file = await getAwaiting(db.read, by, id);
    const approval = {
      candidate: await getCandidate(services, file.slot_id, 409),
      destination: await destinationOf(db.read, file, decision),
      times: readTimes(clock.now(), decision),
    };
    const approved = await approveCandidate(services, by, approval, (tx, result) =>
      record(tx, file, {
        status: 'approved',
        slot_id: null,
        result_file_id: result.file.id,
        schedule_id: approval.times.publishAt === null ? null : result.scheduledJobId,
      }),
    );
    return { status: 'approved' as const, assetId: approved.file.id };
  }

  return writeLocked(db, by.workspaceId, async (tx) => {
    const file = await getAwaiting(tx, by, id);
    if (decision.action === 'assign') {
      await record(tx, file, { bucket_id: (await bucketOf(tx, file, decision)).id });
      return { assigned: true };
    }
    await releaseSlot(tx, file.slot_id);
    await record(tx, file, { status: 'rejected', slot_id: null });
    return { status: 'rejected' as const, assetId: null };
  });
}

async function getAwaiting(db: Reader, by: WorkspaceActor, id: string): Promise<FormFileRow> {
  const file = await getFormFile(db, by.workspaceId, id);
  return file.status === 'submitted' ? file : fail(409, nothingToReviewMessage);
}

async function bucketOf(db: Reader, file: FormFileRow, { bucketId }: FileDecision) {
  const bucket = await findBucket(db, bucketId ?? file.bucket_id);
  if (bucket?.workspace_id === file.workspace_id) return bucket;
  return fail(422, bucketId ? 'The bucket is not in this workspace' : 'The bucket no longer exists; choose another');
}

/** If the file that the form was to replace has been deleted, the submitted one becomes a new file. */
async function destinationOf(db: Reader, file: FormFileRow, decision: FileDecision): Promise<Destination> {
  const { replacementAssetId, bucketId } = decision;
  const targetId = replacementAssetId ?? file.target_file_id;
  const target = targetId ? await findFile(db, targetId) : undefined;
  if (target && !replacementAssetId && !bucketId) return { file: target };
  const bucket = await bucketOf(db, file, decision);
  if (!target && !replacementAssetId) return { bucket, folder: 'requests/' };
  if (target?.bucket_id === bucket.id) return { file: target };
  return fail(422, 'The file to replace is not in the destination bucket');
}
