import type { Schema } from '../../platform/db/index.js';
import { rebuildTable } from '../../platform/db/rebuild-table.js';

export const rebuildsTables = true;

/** A key without an owner belongs to its workspace. */
export async function up(schema: Schema): Promise<void> {
  if (schema.dialect === 'sqlite') {
    await rebuildTable(schema, 's3_keys', (definition) =>
      definition.replace('user_id bytetext not null', 'user_id bytetext'),
    );
  } else await schema.run('alter table s3_keys alter column user_id drop not null');
  await schema.run('alter table s3_keys add column is_from_settings smallint not null default 0');
}
