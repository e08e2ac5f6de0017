import type { Schema } from '../../platform/db/index.js';

export async function up(schema: Schema): Promise<void> {
  await schema.run(
    `create table imports (
      id bytetext primary key,
      workspace_id bytetext not null references workspaces on delete cascade,
      bucket_id bytetext not null,
      path bytetext not null,
      scan_id bytetext,
      source bytetext not null,
      sealed_source bytetext,
      user_id bytetext,
      key_id bytetext,
      is_dry_run smallint not null,
      restores_trashed smallint not null,
      status bytetext not null,
      list_cursor bytetext,
      total bigint not null,
      imported bigint not null,
      updated bigint not null,
      unchanged bigint not null,
      skipped bigint not null,
      failed bigint not null,
      bytes_total bigint not null,
      bytes_done bigint not null,
      bytes_fetched bigint not null,
      bytes_under_way bigint not null,
      stalls integer not null,
      waiting_until bigint,
      error bytetext,
      created_at bigint not null,
      finished_at bigint
    )`,
    'create index imports_by_workspace on imports (workspace_id, id)',
    'create index imports_by_scan on imports (scan_id) where scan_id is not null',
    `create table import_files (
      import_id bytetext not null references imports on delete cascade,
      position bigint not null,
      origin_id bytetext not null,
      url bytetext not null,
      listed bytetext,
      size bigint,
      status bytetext not null,
      reason bytetext,
      primary key (import_id, position)
    )`,
    'create index import_files_by_status on import_files (import_id, status, position)',
    `create table import_origins (
      id bytetext primary key,
      file_id bytetext not null references files on delete cascade,
      version bytetext,
      sha256 bytetext not null,
      details bytetext
    )`,
    'create index import_origins_by_file on import_origins (file_id)',
  );
}
