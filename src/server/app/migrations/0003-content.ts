import type { Schema } from '../../platform/db/index.js';

// Checked at commit, since a file and its first revision name each other.
const currentExists =
  'foreign key (id, current_number) references revisions (file_id, number) deferrable initially deferred';

export async function up(schema: Schema): Promise<void> {
  await schema.run(
    `create table buckets (
      id bytetext primary key,
      workspace_id bytetext not null references workspaces on delete cascade,
      name bytetext not null,
      slug bytetext unique,
      is_private smallint not null,
      settings bytetext,
      created_at bigint not null,
      deleted_at bigint,
      unique (workspace_id, created_at)
    )`,

    `create table folders (
      bucket_id bytetext not null references buckets on delete cascade,
      path bytetext not null,
      parent bytetext not null,
      is_explicit smallint not null,
      created_at bigint not null,
      primary key (bucket_id, path)
    )`,
    // With the path as well, the longest keys would outgrow an index entry of PostgreSQL.
    `create index folders_by_parent on folders (bucket_id, parent${schema.dialect === 'sqlite' ? ', path' : ''})`,

    `create table files (
      id bytetext primary key,
      listing_id bytetext not null,
      workspace_id bytetext not null references workspaces on delete cascade,
      bucket_id bytetext not null references buckets on delete cascade,
      key bytetext not null,
      parent bytetext not null,
      name bytetext not null,
      visibility bytetext not null,
      current_number bigint not null,
      fallback_number bigint,
      last_number bigint not null,
      focal_x double precision,
      focal_y double precision,
      created_at bigint not null,
      updated_at bigint not null,
      validator_at bigint not null,
      trashed_at bigint
      ${schema.dialect === 'sqlite' ? `, ${currentExists}` : ''}
    )`,
    'create unique index files_by_key on files (bucket_id, key) where trashed_at is null',
    'create index files_by_parent on files (bucket_id, parent, name)',
    'create index files_by_listing on files (workspace_id, listing_id)',

    `create table revisions (
      id bytetext primary key,
      file_id bytetext not null references files on delete cascade,
      workspace_id bytetext not null,
      number bigint not null,
      blob_id bytetext not null references blobs,
      byte_size bigint not null,
      sha256 bytetext not null,
      md5 bytetext not null,
      mime bytetext not null,
      filename bytetext,
      width bigint,
      height bigint,
      label bytetext,
      note bytetext,
      created_by bytetext,
      scan_status bytetext,
      scan_engine bytetext,
      scan_at bigint,
      scan_details bytetext,
      metadata_status bytetext not null,
      metadata bytetext not null,
      attributes bytetext,
      created_at bigint not null,
      published_at bigint,
      unique (file_id, number)
    )`,

    `create table variants (
      revision_id bytetext not null references revisions on delete cascade,
      key bytetext not null,
      file_id bytetext not null,
      workspace_id bytetext not null,
      blob_id bytetext not null references blobs,
      byte_size bigint not null,
      mime bytetext not null,
      last_used_at bigint not null,
      primary key (revision_id, key)
    )`,
    'create index variants_by_file on variants (workspace_id, file_id)',
    'create index variants_by_use on variants (last_used_at)',
  );
  if (schema.dialect === 'postgres') await schema.run(`alter table files add ${currentExists}`);
  await schema.namesBlobs('revisions', 'blob_id');
  await schema.namesBlobs('variants', 'blob_id');
  await schema.runningTotal({
    of: 'revisions',
    amount: 'byte_size',
    by: 'workspace_id',
    into: ['workspaces', 'used_bytes'],
  });
}
