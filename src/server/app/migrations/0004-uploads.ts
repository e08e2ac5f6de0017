import type { Schema } from '../../platform/db/index.js';

export async function up(schema: Schema): Promise<void> {
  await schema.run(
    `create table upload_slots (
      id bytetext primary key,
      workspace_id bytetext references workspaces on delete cascade,
      bucket_id bytetext references buckets on delete cascade,
      purpose bytetext not null,
      expected_size bigint not null,
      declared_type bytetext not null,
      reserved_bytes bigint not null,
      blob_id bytetext references blobs,
      is_sealed smallint not null,
      created_at bigint not null,
      expires_at bigint
    )`,
    'create index upload_slots_by_workspace on upload_slots (workspace_id, purpose)',
    'create index upload_slots_by_expiry on upload_slots (expires_at) where expires_at is not null',

    `create table upload_batches (
      id bytetext primary key,
      workspace_id bytetext not null,
      bucket_id bytetext not null references buckets on delete cascade,
      created_at bigint not null
    )`,
    'create index upload_batches_by_bucket on upload_batches (bucket_id)',

    `create table upload_sessions (
      id bytetext primary key,
      batch_id bytetext not null references upload_batches on delete cascade,
      workspace_id bytetext not null,
      bucket_id bytetext not null,
      position integer not null,
      slot_id bytetext,
      filename bytetext not null,
      path bytetext not null,
      content_type bytetext not null,
      visibility bytetext,
      expected_size bigint not null,
      status bytetext not null,
      file_id bytetext,
      revision_id bytetext,
      revision_number bigint,
      error_code bytetext,
      error_message bytetext,
      idempotency_key bytetext,
      user_id bytetext,
      key_id bytetext,
      created_at bigint not null,
      updated_at bigint not null,
      expires_at bigint not null,
      unique (batch_id, position)
    )`,
    'create index upload_sessions_by_change on upload_sessions (workspace_id, updated_at)',
    'create index upload_sessions_by_status on upload_sessions (status, expires_at)',
    'create index upload_sessions_by_revision on upload_sessions (revision_id) where revision_id is not null',
  );
  await schema.namesBlobs('upload_slots', 'blob_id');
  await schema.runningTotal({
    of: 'upload_slots',
    amount: 'reserved_bytes',
    by: 'workspace_id',
    into: ['workspaces', 'reserved_bytes'],
  });
}
