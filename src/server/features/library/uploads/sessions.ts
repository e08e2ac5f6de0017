import type { ErrorCode } from '../../../../contract/error-codes.js';
import { formatTimestamp } from '../../../../contract/time.js';
import { finalUploadStatuses, type UploadSession, type UploadStatus } from '../../../../contract/uploads.js';
import { fail } from '../../../http/errors.js';
import { prepared, type Reader } from '../../../platform/db/index.js';
import { Hook } from '../../../platform/hooks.js';
import type { Services } from '../../feature.js';
import type { LockedTx } from '../../locked.js';
import { dropPendingWrite } from '../files/index.js';
import { releaseSlot } from './slots.js';
import type { UploadSessionRow } from './tables.js';

/** A session reached a final state. */
export const sessionEnded = new Hook<UploadSessionRow>('upload session ended');

export const isFinal = (status: UploadStatus): boolean => (finalUploadStatuses as readonly string[]).includes(status);
export const acceptsContent = (status: UploadStatus): boolean => status === 'created' || status === 'uploaded';

export const toUploadSession = (row: UploadSessionRow): UploadSession => ({
  id: row.id,
  batchId: row.batch_id,
  bucketId: row.bucket_id,
  objectAssetId: row.file_id,
  filename: row.filename,
  path: row.path,
  contentType: row.content_type,
  expectedSize: row.expected_size,
  status: row.status,
  revisionNumber: row.revision_number,
  error: row.error_code === null ? null : { code: row.error_code, message: row.error_message ?? '' },
  expiresAt: formatTimestamp(row.expires_at),
  createdAt: formatTimestamp(row.created_at),
  updatedAt: formatTimestamp(row.updated_at),
});

const byId = prepared((db, { id }: { id: string }) =>
  db.selectFrom('upload_sessions').selectAll().where('id', '=', id),
);

export async function findSession(db: Reader, id: string): Promise<UploadSessionRow | undefined> {
  return (await byId(db, { id }))[0];
}

export async function getSession(db: Reader, workspaceId: string, id: string): Promise<UploadSessionRow> {
  const session = await findSession(db, id);
  return session?.workspace_id === workspaceId ? session : fail(404, 'Upload session not found');
}

/** Every change of state goes through here, so that a final one always frees the slot and its place, and is announced. */
export async function updateSession(
  { clock, hooks }: Services,
  tx: LockedTx,
  session: UploadSessionRow,
  change: Partial<UploadSessionRow>,
): Promise<UploadSessionRow> {
  const stamped = { ...change, updated_at: clock.now() };
  await tx.updateTable('upload_sessions').set(stamped).where('id', '=', session.id).execute();
  const updated = { ...session, ...stamped };
  if (isFinal(updated.status) && !isFinal(session.status)) {
    await releaseSlot(tx, session.slot_id);
    await dropPendingWrite(tx, session.id);
    await hooks.fire(tx, sessionEnded, updated);
  }
  return updated;
}

export const noError = { error_code: null, error_message: null };

export const failureColumns = (status: 'failed' | 'blocked', error_code: ErrorCode, error_message: string) => ({
  status,
  error_code,
  error_message,
});

export const expiredColumns = failureColumns('failed', 'upload_expired', 'Upload session expired');
