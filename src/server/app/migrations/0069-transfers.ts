import type { Schema } from '../../platform/db/index.js';
import { createTriggers } from '../../platform/db/triggers.js';

export async function up(schema: Schema): Promise<void> {
  await schema.run('alter table folder_tasks add column transfer bytetext');
  const random = schema.dialect === 'sqlite' ? 'random() >> 11' : 'floor(random() * 4e15)';
  await createTriggers(schema, [
    {
      name: 'files_stamp_leave_bucket',
      event: 'update of bucket_id on files',
      when: 'old.bucket_id <> new.bucket_id',
      body: `
        update folders set stamp = ${random} where bucket_id = old.bucket_id and path = old.parent;
        update buckets set root_stamp = ${random} where old.parent = '' and id = old.bucket_id;`,
    },
  ]);
}
