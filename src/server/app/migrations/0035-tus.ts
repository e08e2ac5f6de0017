import type { Schema } from '../../platform/db/index.js';

export async function up(schema: Schema): Promise<void> {
  await schema.run(
    `create table tus_pieces (
      slot_id bytetext not null references upload_slots on delete cascade,
      position integer not null,
      end_offset bigint not null,
      blob_id bytetext not null references blobs,
      primary key (slot_id, position)
    )`,
  );
  await schema.namesBlobs('tus_pieces', 'blob_id');
}
