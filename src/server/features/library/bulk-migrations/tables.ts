import type { BulkMigration } from '../../../../contract/bulk-migrations.js';

export interface BulkMigrationRow {
  id: string;
  workspace_id: string;
  bucket_id: string;
  /** The record outlives its batch. */
  batch_id: string;
  status: BulkMigration['status'];
  total_files: number;
  created_at: number;
}

declare module '../../../platform/db/types.js' {
  interface Tables {
    bulk_migrations: BulkMigrationRow;
  }
}
