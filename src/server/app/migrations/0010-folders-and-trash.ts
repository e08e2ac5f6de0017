import type { Schema } from '../../platform/db/index.js';
import { createTriggers } from '../../platform/db/triggers.js';

export async function up(schema: Schema): Promise<void> {
  await schema.run(
    'create index files_in_trash on files (workspace_id, trashed_at, id) where trashed_at is not null',
    'create index files_in_trash_by_key on files (bucket_id, key, trashed_at) where trashed_at is not null',
    'create index files_in_trash_by_age on files (trashed_at) where trashed_at is not null',
    // Listings, and the check for an empty folder, must not have to step over a large trash.
    'create index files_listed on files (bucket_id, parent, name) where trashed_at is null',
    'drop index files_by_parent',
    'create index files_by_bucket on files (bucket_id)',
    'create index upload_batches_by_age on upload_batches (created_at)',

    `create table folder_tasks (
      id bytetext primary key,
      workspace_id bytetext not null,
      bucket_id bytetext not null references buckets on delete cascade,
      from_path bytetext not null,
      to_path bytetext,
      after_key bytetext not null,
      created_at bigint not null
    )`,
    'create index folder_tasks_by_bucket on folder_tasks (bucket_id)',

    'alter table folders add column stamp bigint not null default 0',
    'alter table buckets add column root_stamp bigint not null default 0',
  );
  await stampFolders(schema);
}

/** Gives a folder a new random stamp whenever something directly in it changes, whichever code changes it. */
async function stampFolders(schema: Schema): Promise<void> {
  const random = schema.dialect === 'sqlite' ? 'random() >> 11' : 'floor(random() * 4e15)';
  const stamp = (row: string, path = 'parent') => `
    update folders set stamp = ${random} where bucket_id = ${row}.bucket_id and path = ${row}.${path};
    update buckets set root_stamp = ${random} where ${row}.${path} = '' and id = ${row}.bucket_id;`;
  await createTriggers(schema, [
    { name: 'files_stamp_insert', event: 'insert on files', body: stamp('new') },
    { name: 'files_stamp_delete', event: 'delete on files', when: 'old.trashed_at is null', body: stamp('old') },
    {
      name: 'files_stamp_update',
      event: 'update of key, visibility, current_number, updated_at, trashed_at on files',
      body: stamp('new'),
    },
    {
      name: 'files_stamp_leave',
      event: 'update of parent on files',
      when: 'old.parent <> new.parent',
      body: stamp('old'),
    },
    { name: 'folders_stamp_insert', event: 'insert on folders', body: stamp('new') + stamp('new', 'path') },
    { name: 'folders_stamp_delete', event: 'delete on folders', body: stamp('old') },
  ]);
}
