import type { Schema } from '../../platform/db/index.js';
import { createTriggers } from '../../platform/db/triggers.js';

export async function up(schema: Schema): Promise<void> {
  const isSqlite = schema.dialect === 'sqlite';
  const serial = isSqlite ? 'integer primary key' : 'bigint generated always as identity primary key';
  const common = `id ${serial}, workspace_id bytetext not null, marks bytetext not null, folded bytetext not null`;
  await schema.run(
    `create table search_queue (id ${serial}, kind bytetext not null, subject_id bytetext not null)`,
    `create table search_files (
      ${common},
      file_id bytetext not null unique references files on delete cascade,
      bucket_id bytetext not null,
      folded_name bytetext not null
    )`,
    `create table search_events (
      ${common},
      entry_id bytetext not null unique references audit_entries on delete cascade
    )`,
    `create table search_texts (
      ${common},
      revision_id bytetext not null unique references revisions on delete cascade,
      bucket_id bytetext not null,
      text bytetext not null
    )`,
    // Short queries for something common scan these. SQLite's first holds all that such a scan reads.
    `create index search_files_by_name on search_files (workspace_id, folded_name${isSqlite ? ', bucket_id, folded' : ''})`,
    'create index search_events_by_workspace on search_events (workspace_id, id)',
    'create index search_texts_by_workspace on search_texts (workspace_id, id)',

    `insert into search_queue (kind, subject_id) select 'file', id from files`,
    `insert into search_queue (kind, subject_id) select 'event', id from audit_entries where asset_id is not null order by id`,
  );
  await queueChanges(schema);
  for (const table of ['search_files', 'search_events', 'search_texts']) {
    await (isSqlite ? indexInSqlite : indexInPostgres)(schema, table);
  }
}

/** All that search adds to a commit: one appended row for each change. */
async function queueChanges(schema: Schema): Promise<void> {
  const queue = (kind: string) => `insert into search_queue (kind, subject_id) values ('${kind}', new.id);`;
  await createTriggers(schema, [
    { name: 'files_queue_search', event: 'insert on files', body: queue('file') },
    { name: 'files_requeue_search', event: 'update of key, trashed_at on files', body: queue('file') },
    {
      name: 'audit_entries_queue_search',
      event: 'insert on audit_entries',
      when: 'new.asset_id is not null',
      body: queue('event'),
    },
  ]);
}

/** Rows are inserted and deleted, never updated. Two spaces at the end make every character start a trigram. */
function indexInSqlite(schema: Schema, table: string): Promise<void> {
  const index = `${table}_trigrams`;
  return schema.run(
    `create virtual table ${index} using fts5 (
      folded, marks, content = ${table}, content_rowid = id, tokenize = 'trigram case_sensitive 1', detail = none, columnsize = 0
    )`,
    `create virtual table ${table}_terms using fts5vocab (${index}, instance)`,
    `create trigger ${index}_insert after insert on ${table} begin
      insert into ${index} (rowid, folded, marks) values (new.id, new.folded || '  ', new.marks);
    end`,
    `create trigger ${index}_delete after delete on ${table} begin
      insert into ${index} (${index}, rowid, folded, marks) values ('delete', old.id, old.folded || '  ', old.marks);
    end`,
  );
}

/** Where the extension is missing or not allowed, search gives the same results by scanning. */
function indexInPostgres(schema: Schema, table: string): Promise<void> {
  return schema.run(`do $$ begin
    create extension if not exists pg_trgm;
    create index ${table}_trigrams on ${table} using gin (folded gin_trgm_ops);
  exception when insufficient_privilege or undefined_file or undefined_object or feature_not_supported then
    raise warning 'pg_trgm is not available, so search has no index';
  end $$`);
}
