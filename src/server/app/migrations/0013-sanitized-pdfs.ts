import type { Schema } from '../../platform/db/index.js';

export async function up(schema: Schema): Promise<void> {
  await schema.run(
    `create table sanitized_pdfs (
      revision_id bytetext primary key references revisions on delete cascade,
      blob_id bytetext not null references blobs
    )`,
  );
  await schema.namesBlobs('sanitized_pdfs', 'blob_id');
}
