import type { BulkMigration } from '../../../../contract/bulk-migrations.js';
import { formatTimestamp } from '../../../../contract/time.js';
import type { NewUploadBatch, UploadBatchRequest } from '../../../../contract/uploads.js';
import { insertRow, prepared, type Reader } from '../../../platform/db/index.js';
import { type Listener, on } from '../../../platform/hooks.js';
import { newId } from '../../../platform/ids.js';
import { recordAudit, recordEvent, type WorkspaceActor } from '../../core/events/index.js';
import { lockWorkspace } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';
import { createBatch, readBatch, sessionEnded } from '../uploads/index.js';
import type { BulkMigrationRow } from './tables.js';

export async function createMigration(
  services: Services,
  by: WorkspaceActor,
  request: UploadBatchRequest,
): Promise<{ id: string; uploadBatch: NewUploadBatch }> {
  const id = newId();
  const uploadBatch = await createBatch(services, by, request, async (tx, batch) => {
    const row: BulkMigrationRow = {
      id,
      workspace_id: by.workspaceId,
      bucket_id: request.bucketId.toLowerCase(),
      batch_id: batch.id,
      status: 'created',
      total_files: batch.totalFiles,
      created_at: services.clock.now(),
    };
    await insertRow(tx, 'bulk_migrations', row);
    const metadata = { migrationId: id, bucketId: row.bucket_id, totalFiles: row.total_files };
    await recordAudit(services, tx, by, { action: 'migration.create', metadata });
  });
  return { id, uploadBatch };
}

export async function listMigrations(db: Reader, workspaceId: string): Promise<BulkMigration[]> {
  const rows = await db
    .selectFrom('bulk_migrations')
    .selectAll()
    .where('workspace_id', '=', workspaceId)
    .orderBy('id', 'desc')
    .limit(50)
    .execute();
  return rows.map((row) => ({
    id: row.id,
    bucketId: row.bucket_id,
    uploadBatchId: row.batch_id,
    status: row.status,
    totalFiles: row.total_files,
    createdAt: formatTimestamp(row.created_at),
  }));
}

const ofBatch = prepared((db, { batchId }: { batchId: string }) =>
  db.selectFrom('bulk_migrations').select('id').where('batch_id', '=', batchId),
);

/** Ends a migration with the last of its sessions. */
export const followSessions = (services: Services): Listener =>
  on(sessionEnded, async (tx, { batch_id, workspace_id: workspaceId }) => {
    const [migration] = await ofBatch(tx, { batchId: batch_id });
    if (!migration) return;
    // Otherwise the last two sessions could end at once, each seeing the other still open.
    await lockWorkspace(tx, workspaceId);
    const { status, completedFiles, failedFiles } = await readBatch(tx, workspaceId, batch_id);
    if (status === 'active') return;
    await tx.updateTable('bulk_migrations').set({ status }).where('id', '=', migration.id).execute();
    await recordEvent(services, tx, {
      workspaceId,
      type: 'migration.completed',
      data: { completedFiles, failedFiles, migrationId: migration.id, status, uploadBatchId: batch_id },
    });
  });
