import type { SaveConversionRequest } from '../../../contract/conversions.js';
import type { WorkspaceCaller } from '../../http/caller.js';
import type { Reader } from '../../platform/db/index.js';
import { on } from '../../platform/hooks.js';
import type { Services } from '../feature.js';
import { beginCommit, createBatch, findSession, lockSession, sessionEnded } from '../uploads/index.js';
import { mimeOf, outputNameOf } from './present.js';
import { getJob, type JobName, lockJob, ownerIdOf, requireOutput, updateJob } from './queries.js';
import type { ConversionRow } from './tables.js';

class AlreadySaved extends Error {}

/** A save that was refused or cancelled may be tried again. */
async function isSaved(db: Reader, job: ConversionRow): Promise<boolean> {
  if (job.saved_file_id !== null) return true;
  const session = job.save_session_id === null ? undefined : await findSession(db, job.save_session_id);
  return session?.status === 'committing' || session?.status === 'scanning';
}

/** Hands the result to an upload session, so that quota, policy, scan and encryption hold as for any upload. */
export async function saveJob(
  services: Services,
  name: JobName & { caller: WorkspaceCaller },
  { bucketId, path, filename }: SaveConversionRequest,
): Promise<ConversionRow> {
  const { caller } = name;
  let job = await getJob(services, name);
  const output = requireOutput(job);
  if (await isSaved(services.db.read, job)) return job;
  const file = {
    filename: filename ?? outputNameOf(job),
    path,
    size: output.size,
    contentType: mimeOf(job.output_format),
  };
  try {
    await createBatch(services, caller, { bucketId, files: [file] }, async (tx, batch) => {
      job = await lockJob(services, tx, name);
      if (await isSaved(tx, job)) throw new AlreadySaved();
      const session = await lockSession(tx, caller.workspaceId, batch.files[0]?.id ?? '');
      // The session shares the result's blob, so no byte is copied.
      await tx.updateTable('upload_slots').set({ blob_id: output.id }).where('id', '=', session.slot_id).execute();
      await beginCommit(services, tx, session);
      const claim = { workspace_id: caller.workspaceId, owner_id: ownerIdOf(caller), token_hash: null };
      job = await updateJob(tx, job, { ...claim, save_session_id: session.id });
    });
  } catch (error) {
    if (!(error instanceof AlreadySaved)) throw error;
  }
  return job;
}

export const noteSavedFile = on(sessionEnded, async (tx, { id, status, file_id }) => {
  if (status !== 'ready') return;
  await tx.updateTable('conversions').set({ saved_file_id: file_id }).where('save_session_id', '=', id).execute();
});
