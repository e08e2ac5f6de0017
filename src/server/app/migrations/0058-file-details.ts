import type { Schema } from '../../platform/db/index.js';
import { createTriggers } from '../../platform/db/triggers.js';

export async function up(schema: Schema): Promise<void> {
  // The triggers of a new file's first revision fill in its type and size. Until then it needs no index entry.
  const listed = `where trashed_at is null and current_mime <> ''`;
  await schema.run(
    `create table file_details (
      file_id bytetext primary key references files on delete cascade,
      details bytetext not null
    )`,
    `create table file_tags (
      file_id bytetext not null references files on delete cascade,
      folded bytetext not null,
      tag bytetext not null,
      workspace_id bytetext not null,
      listing_id bytetext not null,
      primary key (file_id, folded)
    )`,
    'create index file_tags_by_tag on file_tags (workspace_id, folded, listing_id)',
    `create index files_by_type on files (workspace_id, current_mime, listing_id) ${listed}`,
    `create index files_by_size on files (workspace_id, current_size, listing_id) ${listed}`,
    `create index files_by_date on files (workspace_id, updated_at, listing_id) ${listed}`,
    'alter table upload_sessions add column details bytetext',
  );

  const random = schema.dialect === 'sqlite' ? 'random() >> 11' : 'floor(random() * 4e15)';
  const ofFile = 'from files where id = new.file_id';
  const body = `
    insert into search_queue (kind, subject_id) values ('file', new.file_id);
    update folders set stamp = ${random} where (bucket_id, path) = (select bucket_id, parent ${ofFile});
    update buckets set root_stamp = ${random} where id = (select bucket_id ${ofFile} and parent = '');`;
  await createTriggers(schema, [
    { name: 'file_details_insert', event: 'insert on file_details', body },
    { name: 'file_details_update', event: 'update on file_details', body },
  ]);
}
