import { z } from 'zod';
import { access } from './access.js';
import { id, items, timestamp } from './common.js';
import { operation } from './operation.js';
import { newUploadBatch, uploadBatchRequest, uploadOperations } from './uploads.js';

export const bulkMigration = z.object({
  id,
  bucketId: id,
  uploadBatchId: id,
  status: z.enum(['created', 'complete', 'partial']),
  totalFiles: z.int(),
  createdAt: timestamp,
});
export type BulkMigration = z.output<typeof bulkMigration>;

export const bulkMigrationOperations = {
  createMigration: operation({
    method: 'POST',
    path: '/api/platform/migrations',
    summary: 'Start an upload batch that announces its end',
    description: 'Upload as for any batch. The event `migration.completed` follows once every file is final.',
    access: access.writeAssets,
    scope: 'workspace:admin',
    cost: 'write',
    body: uploadBatchRequest,
    response: z.object({ id, status: z.literal('uploading'), uploadBatch: newUploadBatch }),
    errors: uploadOperations.createUploadBatch.errors,
  }),
  listMigrations: operation({
    method: 'GET',
    path: '/api/platform/migrations',
    summary: 'List the 50 most recent bulk migrations',
    access: access.readWorkspace,
    scope: 'workspace:read',
    cost: 'read',
    response: items(bulkMigration),
  }),
};
