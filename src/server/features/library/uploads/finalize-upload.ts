import type { ScanStatus } from '../../../../contract/revisions.js';
import { ApiError } from '../../../http/errors.js';
import { on } from '../../../platform/hooks.js';
import { Job, type JobRun } from '../../../platform/jobs/index.js';
import { lockWorkspace, writeLocked } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';
import { getBucket } from '../buckets/index.js';
import { changeDetails } from '../details/index.js';
import {
  commitRevision,
  findPendingWrite,
  findRevision,
  isClean,
  prepareRevision,
  revisionScanned,
} from '../files/index.js';
import { failureColumns, findSession, getSession, noError, updateSession } from './sessions.js';
import { findSlot, releaseSlot } from './slots.js';
import type { UploadSessionRow } from './tables.js';

/** With waits of up to five minutes, this outlasts a night's outage. */
export const finalizeUploadJob = new Job<{ sessionId: string }>('uploads.finalize', { attempts: 200, concurrency: 16 });

export async function finalizeUpload(services: Services, sessionId: string, run: JobRun): Promise<void> {
  const session = await findSession(services.db.read, sessionId);
  if (session?.status !== 'committing') return;
  try {
    await commit(services, session);
  } catch (error) {
    const final = error instanceof ApiError && error.status < 500;
    const retrying = { error_code: 'commit_retrying', error_message: 'A temporary problem; trying again' };
    const givingUp = failureColumns('failed', 'upload_expired', 'The upload could not be stored in time');
    await writeLocked(services.db, session.workspace_id, async (tx) => {
      const latest = await getSession(tx, session.workspace_id, sessionId);
      if (latest.status !== 'committing') return;
      await updateSession(services, tx, latest, final ? endingFor(error) : run.isLastAttempt ? givingUp : retrying);
    });
    if (!final) throw error;
  }
}

async function commit(services: Services, session: UploadSessionRow): Promise<void> {
  const { db, blobs } = services;
  const slot = await findSlot(db.read, session.slot_id);
  const blob = slot?.blob_id ? await blobs.find(db.read, slot.blob_id) : undefined;
  if (!blob) throw new ApiError(400, { code: 'upload_missing', message: 'No bytes were uploaded before completion' });
  if (blob.size !== session.expected_size) {
    throw new ApiError(400, {
      code: 'upload_size_mismatch',
      message: 'The stored bytes do not have the declared size',
    });
  }
  const by = { workspaceId: session.workspace_id, userId: session.user_id, keyId: session.key_id };
  const bucket = await getBucket(db.read, by.workspaceId, session.bucket_id);
  const prepared = await prepareRevision(services, by, {
    bucket,
    blob,
    filename: session.filename,
    path: session.path,
    declaredType: session.content_type,
  });
  await writeLocked(db, by.workspaceId, async (tx) => {
    const latest = await getSession(tx, by.workspaceId, session.id);
    if (latest.status !== 'committing') return;
    await releaseSlot(tx, latest.slot_id);
    if (!(await findPendingWrite(tx, session.id))) {
      // Its key was deleted after it was accepted, unless the whole bucket is gone, which is a failure.
      await getBucket(tx, by.workspaceId, bucket.id);
      await updateSession(services, tx, latest, { status: 'cancelled', ...noError });
      return;
    }
    const target = { key: session.path + session.filename };
    const { file, revision } = await commitRevision(services, tx, by, prepared, {
      target,
      action: 'asset.object_version_create',
      createdBy: null,
      pendingId: session.id,
    });
    if (session.details) await changeDetails(tx, file, JSON.parse(session.details));
    // An overtaken revision may have been pruned already, and then no scan will come.
    const awaitsScan = !isClean(revision.scan_status) && (await findRevision(tx, file.id, revision.number));
    await updateSession(services, tx, latest, {
      status: awaitsScan ? 'scanning' : 'ready',
      file_id: file.id,
      revision_id: revision.id,
      revision_number: revision.number,
      ...noError,
    });
  });
}

function endingFor({ code, status, message }: ApiError): ReturnType<typeof failureColumns> {
  if (code === 'policy' || code === 'malware_detected') return failureColumns('blocked', code, message);
  if (status === 413) return failureColumns('failed', 'upload_too_large', message);
  return failureColumns('failed', code ?? 'upload_missing', message);
}

/** Ends the session that waits for a revision's scan. While clamd is down it waits on, showing the cause. */
export const followScan = (services: Services) =>
  on(revisionScanned, async (tx, { revision, status, isTemporary }) => {
    const waiting = tx
      .selectFrom('upload_sessions')
      .selectAll()
      .where('revision_id', '=', revision.id)
      .where('status', '=', 'scanning');
    const session = await waiting.executeTakeFirst();
    if (!session) return;
    const { locked } = await lockWorkspace(tx, session.workspace_id);
    await updateSession(services, locked, session, afterScan(status, revision.scan_details ?? '', isTemporary));
  });

function afterScan(status: ScanStatus, details: string, isTemporary: boolean): Partial<UploadSessionRow> {
  if (isClean(status)) return { status: 'ready', ...noError };
  if (status === 'infected') return failureColumns('blocked', 'malware_detected', `Malware detected: ${details}`);
  return isTemporary
    ? { error_code: 'scan_error', error_message: details }
    : failureColumns('failed', 'scan_error', details);
}
