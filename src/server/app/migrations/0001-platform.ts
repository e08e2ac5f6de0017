import type { Schema } from '../../platform/db/index.js';

export async function up(schema: Schema): Promise<void> {
  // SQLite takes any type whose name holds "text" for text, and compares it by bytes already.
  if (schema.dialect === 'postgres') await schema.run('create domain bytetext as text collate "C"');
  await schema.run(
    'create table install (name bytetext primary key, value bytetext not null)',

    `create table blobs (
      id bytetext primary key,
      state bytetext not null,
      size bigint not null,
      sha256 bytetext not null,
      md5 bytetext not null,
      wrapped_key bytetext,
      refs bigint not null default 0,
      keep_until bigint,
      created_at bigint not null,
      constraint only_whole_blobs_are_named check (refs = 0 or state = 'stored')
    )`,
    'create index blobs_unnamed on blobs (keep_until) where refs = 0',

    `create table jobs (
      id bytetext primary key,
      type bytetext not null,
      workspace_id bytetext,
      lane bytetext,
      payload bytetext not null,
      status bytetext not null,
      priority integer not null,
      attempts integer not null,
      run_at bigint not null,
      error bytetext,
      created_at bigint not null,
      finished_at bigint
    )`,
    `create index jobs_due on jobs (run_at, type) where status in ('queued', 'running')`,
    `create index jobs_in_order on jobs (type, priority desc, run_at, id) where status in ('queued', 'running')`,
    'create index jobs_by_workspace on jobs (workspace_id, status, id)',
    'create index jobs_finished on jobs (finished_at) where finished_at is not null',
  );
}
