import type { Schema } from '../../platform/db/index.js';

export async function up(schema: Schema): Promise<void> {
  await schema.run(
    `create table bulk_migrations (
      id bytetext primary key,
      workspace_id bytetext not null,
      bucket_id bytetext not null references buckets on delete cascade,
      batch_id bytetext not null unique,
      status bytetext not null,
      total_files integer not null,
      created_at bigint not null
    )`,
    'create index bulk_migrations_by_workspace on bulk_migrations (workspace_id, id)',
    'create index bulk_migrations_by_bucket on bulk_migrations (bucket_id)',
  );
}
