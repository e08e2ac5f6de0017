import type { Schema } from '../../platform/db/index.js';

export async function up(schema: Schema): Promise<void> {
  // Not PostgreSQL's JSON functions, which refuse a whole document for one escape that they cannot store.
  const replacedFile =
    schema.dialect === 'sqlite'
      ? `json_extract(metadata, '$.objectAssetId')`
      : `substring(metadata from '"objectAssetId":"([0-9a-f-]+)"')`;
  await schema.run(
    'alter table audit_entries add column file_id bytetext',
    `update audit_entries set file_id = ${replacedFile} where action = 'bucket.object_replace'`,
    'create index audit_entries_by_subject on audit_entries (workspace_id, coalesce(file_id, asset_id), id)',
  );
}
