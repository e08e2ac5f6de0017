import type { Schema } from '../../platform/db/index.js';

export function up(schema: Schema): Promise<void> {
  return schema.run(
    'alter table jobs add column lease bytetext',
    'alter table jobs add column timed_at bigint not null default 0',
  );
}
