import type { Schema } from '../../platform/db/index.js';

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
  const triggers = [
    ['files_stamp_insert', 'insert on files', '', stamp('new')],
    ['files_stamp_delete', 'delete on files', 'when (old.trashed_at is null)', stamp('old')],
    [
      'files_stamp_update',
      'update of key, visibility, current_number, updated_at, trashed_at on files',
      '',
      stamp('new'),
    ],
    ['files_stamp_leave', 'update of parent on files', 'when (old.parent <> new.parent)', stamp('old')],
    ['folders_stamp_insert', 'insert on folders', '', stamp('new') + stamp('new', 'path')],
    ['folders_stamp_delete', 'delete on folders', '', stamp('old')],
  ];
  for (const [name, event, condition, body] of triggers) {
    const trigger = `create trigger ${name} after ${event} for each row ${condition}`;
    if (schema.dialect === 'sqlite') await schema.run(`${trigger} begin ${body} end`);
    else {
      await schema.run(
        `create function ${name}() returns trigger language plpgsql as $$ begin ${body} return null; end $$`,
        `${trigger} execute function ${name}()`,
      );
    }
  }
}
