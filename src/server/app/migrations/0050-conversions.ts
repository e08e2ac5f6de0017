import type { Schema } from '../../platform/db/index.js';

export async function up(schema: Schema): Promise<void> {
  await schema.run(
    `create table conversions (
      id bytetext primary key,
      workspace_id bytetext references workspaces on delete cascade,
      owner_id bytetext,
      token_hash bytetext,
      client bytetext,
      tier bytetext not null,
      status bytetext not null,
      category bytetext not null,
      input_format bytetext not null,
      output_format bytetext not null,
      options bytetext not null,
      source_name bytetext not null,
      source_bytes bigint not null,
      slot_id bytetext,
      source_blob_id bytetext references blobs,
      output_blob_id bytetext references blobs,
      output_bytes bigint,
      progress integer not null,
      units bigint not null,
      held_until bigint not null,
      error_code bytetext,
      error_message bytetext,
      save_session_id bytetext,
      saved_file_id bytetext,
      save_error bytetext,
      created_at bigint not null,
      queued_at bigint,
      started_at bigint,
      finished_at bigint,
      expires_at bigint not null
    )`,
    'create index conversions_by_owner on conversions (workspace_id, owner_id, created_at)',
    'create index conversions_held on conversions (workspace_id, held_until)',
    'create index conversions_by_client on conversions (client, created_at) where client is not null',
    'create index conversions_by_expiry on conversions (status, expires_at)',
    'create index conversions_by_save on conversions (save_session_id) where save_session_id is not null',
  );
  await schema.namesBlobs('conversions', 'source_blob_id');
  await schema.namesBlobs('conversions', 'output_blob_id');
}
