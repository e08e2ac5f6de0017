import type { Schema } from '../../platform/db/index.js';

export async function up(schema: Schema): Promise<void> {
  await schema.run(
    `create table s3_keys (
      id bytetext primary key,
      workspace_id bytetext not null references workspaces on delete cascade,
      user_id bytetext not null references users on delete cascade,
      bucket_id bytetext references buckets on delete cascade,
      name bytetext not null,
      access_key_id bytetext not null unique,
      sealed_secret bytetext not null,
      is_read_only smallint not null,
      created_at bigint not null,
      last_used_at bigint,
      revoked_at bigint
    )`,
    'create index s3_keys_by_member on s3_keys (workspace_id, user_id)',
    'create index s3_keys_by_user on s3_keys (user_id)',
    'create index s3_keys_by_bucket on s3_keys (bucket_id) where bucket_id is not null',

    `create table s3_uploads (
      id bytetext primary key,
      bucket_id bytetext not null references buckets on delete cascade,
      user_id bytetext not null,
      key bytetext not null,
      attributes bytetext not null,
      checksum_algorithm bytetext,
      checksum_type bytetext,
      outcome bytetext,
      created_at bigint not null,
      expires_at bigint not null
    )`,
    'create index s3_uploads_by_key on s3_uploads (bucket_id, key)',
    'create index s3_uploads_by_expiry on s3_uploads (expires_at)',

    `create table s3_parts (
      upload_id bytetext not null references s3_uploads on delete cascade,
      number integer not null,
      workspace_id bytetext not null,
      blob_id bytetext not null references blobs,
      byte_size bigint not null,
      checksum_algorithm bytetext,
      checksum bytetext,
      created_at bigint not null,
      primary key (upload_id, number)
    )`,

    `create table s3_part_lists (
      revision_id bytetext primary key references revisions on delete cascade,
      parts bytetext not null
    )`,

    'alter table folders add column attributes bytetext',
    'create index folders_marked on folders (bucket_id, path) where is_explicit = 1',
  );
  await schema.namesBlobs('s3_parts', 'blob_id');
  await schema.runningTotal({
    of: 's3_parts',
    amount: 'byte_size',
    by: 'workspace_id',
    into: ['workspaces', 'reserved_bytes'],
  });
}
