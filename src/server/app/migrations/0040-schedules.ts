import type { Schema } from '../../platform/db/index.js';

export async function up(schema: Schema): Promise<void> {
  await schema.run(
    `create table schedules (
      id bytetext primary key,
      workspace_id bytetext not null,
      file_id bytetext not null references files on delete cascade,
      number bigint not null,
      publish_at bigint not null,
      rollback_number bigint,
      rollback_at bigint,
      status bytetext not null,
      check_at bigint,
      user_id bytetext,
      key_id bytetext,
      created_at bigint not null
    )`,
    'create index schedules_by_file on schedules (file_id, publish_at)',
    'create index schedules_by_check on schedules (check_at) where check_at is not null',
  );
}
