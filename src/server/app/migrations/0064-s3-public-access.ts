import { watchLinks } from '../../features/core/link-changes/index.js';
import type { Schema } from '../../platform/db/index.js';
import { createTriggers } from '../../platform/db/triggers.js';

export async function up(schema: Schema): Promise<void> {
  await schema.run(
    `create table s3_bucket_configs (
      bucket_id bytetext primary key references buckets on delete cascade,
      config bytetext not null
    )`,

    `create table s3_public_objects (
      bucket_id bytetext not null references buckets on delete cascade,
      key bytetext not null,
      version_id bytetext not null,
      revision_id bytetext references revisions on delete cascade,
      primary key (bucket_id, key, version_id)
    )`,
    'create index s3_public_objects_by_revision on s3_public_objects (revision_id)',
  );
  // An ACL belongs to one write, so neither a rollback nor a move back to the key may bring it into force again.
  await createTriggers(schema, [
    {
      name: 'files_end_public_acl',
      event: 'update of current_number, key, bucket_id on files',
      when: 'old.current_number <> new.current_number or old.key <> new.key or old.bucket_id <> new.bucket_id',
      body: `delete from s3_public_objects where version_id = 'null' and revision_id =
        (select id from revisions where file_id = old.id and number = old.current_number);`,
    },
  ]);
  await watchLinks(
    schema,
    { table: 's3_bucket_configs', on: ['insert', 'update', 'delete'], subject: { bucket: 'bucket_id' } },
    {
      table: 's3_public_objects',
      on: ['insert', 'update', 'delete'],
      subject: { bucket: 'bucket_id', key: 'key' },
      purge: false,
    },
    // A read through S3 says how many tags the object has.
    { table: 'file_details', on: ['insert', 'update'], subject: { file: 'file_id' }, purge: false },
  );
}
