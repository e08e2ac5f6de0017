import { finalUploadStatuses, type UploadBatch } from '../../../../contract/uploads.js';
import { day, hour } from '../../../platform/clock.js';
import type { Chore } from '../../../platform/jobs/index.js';
import { writeLocked } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';
import { beginCommit } from './advance-session.js';
import { readBatch } from './batches.js';
import { acceptsContent } from './sessions.js';

const batchLife = 30 * day;

/** Completes the sessions whose bytes have arrived, by whichever way, and leaves the others open. */
export function completeBatch(services: Services, workspaceId: string, batchId: string): Promise<UploadBatch> {
  return writeLocked(services.db, workspaceId, async (tx) => {
    const sessions = await tx
      .selectFrom('upload_sessions')
      .innerJoin('upload_slots', 'upload_slots.id', 'upload_sessions.slot_id')
      .selectAll('upload_sessions')
      .where('batch_id', '=', batchId)
      .where('blob_id', 'is not', null)
      .orderBy('position')
      .execute();
    for (const session of sessions) {
      if (session.workspace_id === workspaceId && acceptsContent(session.status))
        await beginCommit(services, tx, session);
    }
    return readBatch(tx, workspaceId, batchId);
  });
}

/** Forgets old batches whose sessions have all ended. Their files are not touched. */
export const pruneBatches = ({ db, clock }: Services): Chore => ({
  name: 'prune-upload-batches',
  every: hour,
  run: (signal) =>
    db.writeInSteps(async (tx) => {
      const finished = tx
        .selectFrom('upload_batches')
        .select('id')
        .where('created_at', '<=', clock.now() - batchLife)
        .where(({ not, exists, selectFrom }) =>
          not(
            exists(
              selectFrom('upload_sessions')
                .select('upload_sessions.id')
                .whereRef('batch_id', '=', 'upload_batches.id')
                .where('status', 'not in', finalUploadStatuses),
            ),
          ),
        )
        .limit(10);
      return (await tx.deleteFrom('upload_batches').where('id', 'in', finished).executeTakeFirst()).numDeletedRows > 0n;
    }, signal),
});
