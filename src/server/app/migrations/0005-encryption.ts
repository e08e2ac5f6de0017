import type { Schema } from '../../platform/db/index.js';

export async function up(schema: Schema): Promise<void> {
  await schema.run('create index blobs_by_key on blobs (wrapped_key) where wrapped_key is not null');
}
