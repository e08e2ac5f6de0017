import { fail } from '../../../http/errors.js';
import { type ByteSource, SizeMismatchError } from '../../../platform/blobs/index.js';
import { minute } from '../../../platform/clock.js';
import type { Chore } from '../../../platform/jobs/index.js';
import { lockWorkspace, writeLocked } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';
import type { LockedTx } from '../../locked.js';
import { addPendingWrite, withdrawRevision } from '../files/index.js';
import { finalizeUploadJob } from './finalize-upload.js';
import { acceptsContent, expiredColumns, getSession, isFinal, noError, updateSession } from './sessions.js';
import { fillSlot, sealSlot } from './slots.js';
import type { UploadSessionRow } from './tables.js';

export interface SessionName {
  workspaceId: string;
  sessionId: string;
}

const hasExpired = (session: UploadSessionRow, now: number): boolean =>
  session.error_code === expiredColumns.error_code || (acceptsContent(session.status) && session.expires_at <= now);

export async function receiveContent(
  services: Services,
  { workspaceId, sessionId }: SessionName,
  source: ByteSource,
  length: number | undefined,
): Promise<UploadSessionRow> {
  const { db, clock } = services;
  const session = await getSession(db.read, workspaceId, sessionId);
  if (hasExpired(session, clock.now())) fail(410, expiredColumns.error_message);
  if (!acceptsContent(session.status)) fail(409, `The upload is ${session.status} and no longer takes bytes`);
  const expected = session.expected_size;
  if (length !== undefined && length !== expected) throw new SizeMismatchError(expected, length > expected);
  await fillSlot(services, session.slot_id, source);
  return writeLocked(db, workspaceId, async (tx) => {
    const latest = await getSession(tx, workspaceId, sessionId);
    return acceptsContent(latest.status) ? updateSession(services, tx, latest, { status: 'uploaded' }) : latest;
  });
}

/** Fixes the session's bytes and its place among the writes to its key, and queues the rest. The session must be one that takes bytes. */
export async function beginCommit(
  services: Services,
  tx: LockedTx,
  session: UploadSessionRow,
  idempotencyKey: string | null = null,
): Promise<UploadSessionRow> {
  if (hasExpired(session, services.clock.now())) return updateSession(services, tx, session, expiredColumns);
  await sealSlot(tx, session.slot_id, null);
  const { id, bucket_id, path, filename, visibility } = session;
  await addPendingWrite(tx, { id, bucket_id, key: path + filename, visibility, expires_at: null });
  await services.jobs.enqueue(tx, finalizeUploadJob, { sessionId: session.id }, { workspaceId: session.workspace_id });
  return updateSession(services, tx, session, { status: 'committing', idempotency_key: idempotencyKey });
}

export async function completeSession(
  services: Services,
  { workspaceId, sessionId }: SessionName,
  idempotencyKey: string | undefined,
): Promise<UploadSessionRow> {
  const result = await writeLocked(services.db, workspaceId, async (tx) => {
    const session = await getSession(tx, workspaceId, sessionId);
    if (acceptsContent(session.status)) return beginCommit(services, tx, session, idempotencyKey);
    if (isFinal(session.status)) return session;
    const recorded = session.idempotency_key;
    if (recorded !== null && idempotencyKey !== undefined && recorded !== idempotencyKey)
      fail(409, 'Idempotency key mismatch');
    return session.status === 'committing' ? fail(409, 'Upload is already committing') : session;
  });
  // Thrown after the transaction, which must keep the session's failure.
  return hasExpired(result, services.clock.now()) ? fail(410, expiredColumns.error_message) : result;
}

export function cancelSession(services: Services, { workspaceId, sessionId }: SessionName): Promise<UploadSessionRow> {
  return writeLocked(services.db, workspaceId, async (tx) => {
    const session = await getSession(tx, workspaceId, sessionId);
    if (session.status === 'cancelled') return session;
    if (isFinal(session.status)) fail(409, 'Completed uploads cannot be cancelled');
    if (session.file_id !== null && session.revision_number !== null) {
      const by = { workspaceId, userId: session.user_id, keyId: session.key_id };
      await withdrawRevision(services, tx, by, { assetId: session.file_id, number: session.revision_number });
    }
    return updateSession(services, tx, session, { status: 'cancelled', ...noError });
  });
}

export const expireSessions = (services: Services): Chore => ({
  name: 'expire-upload-sessions',
  every: minute,
  run: (signal) =>
    services.db.writeInSteps(async (tx) => {
      const expired = await tx
        .selectFrom('upload_sessions')
        .innerJoin('workspaces', 'workspaces.id', 'upload_sessions.workspace_id')
        .select(['upload_sessions.id', 'workspace_id'])
        .where('status', 'in', ['created', 'uploaded'])
        .where('expires_at', '<=', services.clock.now())
        .where('workspaces.deleted_at', 'is', null)
        .limit(50)
        .execute();
      for (const { id, workspace_id } of expired) {
        const { locked } = await lockWorkspace(tx, workspace_id);
        const session = await getSession(locked, workspace_id, id);
        if (acceptsContent(session.status)) await updateSession(services, locked, session, expiredColumns);
      }
      return expired.length > 0;
    }, signal),
});

/** A revision that is deleted before its scan has a result never gets one, so its session would wait for ever. */
export const endOrphanedSessions = (services: Services): Chore => ({
  name: 'end-orphaned-upload-sessions',
  every: minute,
  async run() {
    const orphans = await services.db.read
      .selectFrom('upload_sessions')
      .innerJoin('workspaces', 'workspaces.id', 'upload_sessions.workspace_id')
      .leftJoin('revisions', 'revisions.id', 'upload_sessions.revision_id')
      .select(['upload_sessions.id', 'upload_sessions.workspace_id'])
      .where('status', '=', 'scanning')
      .where('revisions.id', 'is', null)
      .where('workspaces.deleted_at', 'is', null)
      .limit(500)
      .execute();
    for (const { id, workspace_id } of orphans) {
      await writeLocked(services.db, workspace_id, async (tx) => {
        const session = await getSession(tx, workspace_id, id);
        if (!isFinal(session.status)) await updateSession(services, tx, session, { status: 'cancelled', ...noError });
      });
    }
  },
});
