import { watchLinks } from '../../features/core/link-changes/index.js';
import type { Schema } from '../../platform/db/index.js';

export async function up(schema: Schema): Promise<void> {
  await schema.run(
    'alter table buckets add column versioning bytetext',
    `create table object_versions (
      bucket_id bytetext not null references buckets on delete cascade,
      key bytetext not null,
      version_id bytetext not null,
      rank bigint not null,
      revision_id bytetext references revisions on delete cascade,
      is_revivable smallint not null,
      modified_at bigint not null,
      created_at bigint not null,
      primary key (bucket_id, key, version_id)
    )`,
    'create index object_versions_in_order on object_versions (bucket_id, key, rank desc)',
    'create index object_versions_by_revision on object_versions (revision_id)',

    `create table s3_renames (
      file_id bytetext not null references files on delete cascade,
      key_id bytetext not null,
      bucket_id bytetext not null,
      kind bytetext not null,
      source_state bytetext not null,
      target_key bytetext not null,
      target_state bytetext,
      expires_at bigint not null,
      primary key (file_id, key_id)
    )`,
    'create index s3_renames_by_target on s3_renames (bucket_id, target_key)',
  );
  await watchLinks(
    schema,
    {
      table: 'buckets',
      on: ['update'],
      columns: ['versioning'],
      subject: { workspace: 'workspace_id', bucket: 'id' },
      purge: false,
    },
    {
      table: 'object_versions',
      on: ['insert', 'update', 'delete'],
      subject: { bucket: 'bucket_id', key: 'key' },
      purge: false,
    },
  );
}
