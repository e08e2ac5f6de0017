import type { Schema } from '../../platform/db/index.js';

/** Gives everything that is derived from a revision one table. The keys of stored variants stay as they are. */
export async function up(schema: Schema): Promise<void> {
  await schema.run(
    'alter table variants rename to renditions',
    `alter table renditions add column kind bytetext not null default 'variant'`,
    `update renditions set kind = 'preset' where key = 'thumbnail'`,

    `insert into renditions (revision_id, key, kind, file_id, workspace_id, blob_id, byte_size, mime, last_used_at)
      select revision_id, 'sanitized-pdf', 'sanitized-pdf', file_id, workspace_id, blobs.id, blobs.size, 'application/pdf', revisions.created_at
      from sanitized_pdfs
      join revisions on revisions.id = sanitized_pdfs.revision_id
      join blobs on blobs.id = sanitized_pdfs.blob_id`,
    // Dropping a table runs no trigger, which would leave its references to blobs counted.
    'delete from sanitized_pdfs',
    'drop table sanitized_pdfs',

    `create table rendition_parts (
      revision_id bytetext not null,
      key bytetext not null,
      name bytetext not null,
      blob_id bytetext not null references blobs,
      mime bytetext not null,
      primary key (revision_id, key, name),
      foreign key (revision_id, key) references renditions on delete cascade
    )`,
    `create table rendition_tasks (
      revision_id bytetext not null references revisions on delete cascade,
      key bytetext not null,
      percent bigint,
      error bytetext,
      primary key (revision_id, key)
    )`,
  );
  await schema.namesBlobs('rendition_parts', 'blob_id');
  if (schema.dialect === 'sqlite') return;
  await schema.run(
    ...['insert', 'delete', 'update'].map((event) => `drop function sanitized_pdfs_blob_id_refs_${event}`),
  );
}
