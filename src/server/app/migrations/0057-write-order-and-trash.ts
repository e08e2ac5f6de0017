import type { Schema } from '../../platform/db/index.js';

export async function up(schema: Schema): Promise<void> {
  await schema.run(
    `create table pending_writes (
      id bytetext primary key,
      bucket_id bytetext not null references buckets on delete cascade,
      key bytetext not null,
      place bigint not null,
      visibility bytetext,
      file_id bytetext references files on delete cascade,
      number bigint,
      expires_at bigint
    )`,
    'create index pending_writes_by_key on pending_writes (bucket_id, key)',
    'create index pending_writes_by_file on pending_writes (file_id) where file_id is not null',
    `insert into pending_writes (id, bucket_id, key, place, visibility)
      select sessions.id, bucket_id, path || filename,
        row_number() over (order by sessions.updated_at, position, sessions.id), visibility
      from upload_sessions as sessions join buckets on buckets.id = bucket_id
      where status = 'committing'`,

    `create table trashed_folders (
      id bytetext primary key,
      workspace_id bytetext not null references workspaces on delete cascade,
      bucket_id bytetext not null references buckets on delete cascade,
      path bytetext not null,
      trashed_at bigint not null
    )`,
    'create index trashed_folders_by_time on trashed_folders (workspace_id, trashed_at, id)',
    `create table trashed_subfolders (
      trashed_folder_id bytetext not null references trashed_folders on delete cascade,
      path bytetext not null,
      attributes bytetext,
      created_at bigint not null,
      primary key (trashed_folder_id, path)
    )`,
    'alter table folder_tasks add column trashed_folder_id bytetext references trashed_folders on delete set null',
    'alter table files add column trashed_folder_id bytetext references trashed_folders on delete set null',
    'create index files_by_trashed_folder on files (trashed_folder_id, key) where trashed_folder_id is not null',
    // Nothing says how the files that are in the trash now got there, so none of them is revived.
    'alter table files add column is_revivable smallint not null default 0',

    'alter table schedules add column rolls_back_if_unchanged smallint not null default 0',
    'alter table schedules add column expected_validator bigint',
  );
}
