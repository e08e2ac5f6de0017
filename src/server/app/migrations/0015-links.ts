import type { Schema } from '../../platform/db/index.js';

export async function up(schema: Schema): Promise<void> {
  await schema.run(
    `create table signed_links (
      id bytetext primary key,
      file_id bytetext references files on delete cascade,
      bucket_id bytetext references buckets on delete cascade,
      token_hash bytetext not null unique,
      name bytetext,
      revision_number bigint,
      expires_at bigint not null,
      revoked_at bigint,
      created_at bigint not null,
      check ((file_id is null) <> (bucket_id is null))
    )`,
    'create index signed_links_by_file on signed_links (file_id, created_at)',
    'create index signed_links_by_bucket on signed_links (bucket_id, created_at)',

    `create table transform_presets (
      workspace_id bytetext not null references workspaces on delete cascade,
      name bytetext not null,
      params bytetext not null,
      created_at bigint not null,
      updated_at bigint not null,
      primary key (workspace_id, name)
    )`,
  );
}
