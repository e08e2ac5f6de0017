import type { SaveConversionRequest } from '../../../contract/conversions.js';
import type { WorkspaceCaller } from '../../http/caller.js';
import { prepared } from '../../platform/db/index.js';
import { on } from '../../platform/hooks.js';
import type { Services } from '../feature.js';
import { beginCommit, createBatch, fillSlotWithBlob, getSession, sessionEnded } from '../library/uploads/index.js';
import { mimeOf, outputNameOf } from './present.js';
import { getJob, type JobName, lockJob, ownerIdOf, requireOutput, updateJob } from './queries.js';
import type { ConversionRow } from './tables.js';

class AlreadySaved extends Error {}

/** A save that was refused or cancelled may be tried again. */
const isSaved = (job: ConversionRow): boolean => job.save_session_id !== null && job.save_error === null;

/** Hands the result to an upload session, so that quota, policy, scan and encryption hold as for any upload. */
export async function saveJob(
  services: Services,
  name: JobName & { caller: WorkspaceCaller },
  { bucketId, path, filename }: SaveConversionRequest,
): Promise<ConversionRow> {
  const { caller } = name;
  let job = await getJob(services, name);
  const output = requireOutput(job);
  if (isSaved(job)) return job;
  const file = {
    filename: filename ?? outputNameOf(job),
    path,
    size: output.size,
    contentType: mimeOf(job.output_format),
  };
  try {
    await createBatch(services, caller, { bucketId, files: [file] }, async (tx, batch) => {
      job = await lockJob(services, tx, name);
      if (isSaved(job)) throw new AlreadySaved();
      const session = await getSession(tx, caller.workspaceId, batch.files[0]?.id ?? '');
      await fillSlotWithBlob(tx, session.slot_id, output.id);
      await beginCommit(services, tx, session);
      const claim = { workspace_id: caller.workspaceId, owner_id: ownerIdOf(caller), token_hash: null };
      job = await updateJob(tx, job, { ...claim, save_session_id: session.id, saved_file_id: null, save_error: null });
    });
  } catch (error) {
    if (!(error instanceof AlreadySaved)) throw error;
  }
  return job;
}

/** Compiled once, since it runs at the end of every upload. */
const recordSave = prepared((db, end: { sessionId: string; fileId: string | null; error: string | null }) =>
  db
    .updateTable('conversions')
    .set({ saved_file_id: end.fileId, save_error: end.error })
    .where('save_session_id', '=', end.sessionId),
);

export const recordSaveResult = on(sessionEnded, async (tx, { id, status, file_id, error_code, error_message }) => {
  const error = { code: error_code ?? status, message: error_message ?? `The upload was ${status}` };
  await recordSave(tx, {
    sessionId: id,
    fileId: status === 'ready' ? file_id : null,
    error: status === 'ready' ? null : JSON.stringify(error),
  });
});
