import type { Schema } from '../../platform/db/index.js';

export async function up(schema: Schema): Promise<void> {
  await schema.run('alter table signed_links add column current_only smallint not null default 0');
}
