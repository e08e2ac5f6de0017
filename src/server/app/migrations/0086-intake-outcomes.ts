import type { Schema } from '../../platform/db/index.js';

export async function up(schema: Schema): Promise<void> {
  await schema.run(
    'alter table form_files add column schedule_id bytetext',
    'alter table widget_submissions add column schedule_id bytetext',
    'alter table form_submissions add column active_until bigint',
  );
}
