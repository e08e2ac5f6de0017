import type { Schema } from '../../platform/db/index.js';

export async function up(schema: Schema): Promise<void> {
  await schema.run(
    `create table blob_damage (
      blob_id bytetext primary key references blobs on delete cascade,
      problem bytetext not null,
      found_at bigint not null
    )`,
    `create table scrub (
      id smallint primary key,
      started_at bigint not null,
      position bytetext not null,
      checked_blobs bigint not null,
      checked_bytes bigint not null,
      completed_at bigint,
      notified_at bigint not null
    )`,
    `insert into scrub values (1, ${Date.now()}, '', 0, 0, null, 0)`,
  );
}
