import type { Schema } from '../../platform/db/index.js';

export async function up(schema: Schema): Promise<void> {
  await schema.run(
    `create table widgets (
      id bytetext primary key,
      workspace_id bytetext not null references workspaces on delete cascade,
      public_key bytetext not null unique,
      name bytetext not null,
      mode bytetext not null,
      bucket_id bytetext,
      file_id bytetext,
      collection_id bytetext,
      accepted_types bytetext not null,
      max_bytes bigint not null,
      button_text bytetext not null,
      theme bytetext not null,
      allowed_origins bytetext not null,
      approval_mode bytetext not null,
      is_active smallint not null,
      created_at bigint not null,
      updated_at bigint not null
    )`,
    'create index widgets_by_workspace on widgets (workspace_id, created_at)',

    `create table widget_submissions (
      id bytetext primary key,
      workspace_id bytetext not null references workspaces on delete cascade,
      widget_id bytetext not null,
      widget_name bytetext not null,
      mode bytetext not null,
      bucket_id bytetext,
      file_id bytetext,
      token_hash bytetext not null unique,
      origin bytetext not null,
      client bytetext not null,
      slot_id bytetext,
      filename bytetext not null,
      mime bytetext not null,
      byte_size bigint not null,
      status bytetext not null,
      result_file_id bytetext,
      created_at bigint not null,
      expires_at bigint not null
    )`,
    'create index widget_submissions_by_workspace on widget_submissions (workspace_id, created_at)',
    'create index widget_submissions_by_widget on widget_submissions (widget_id)',
    'create index widget_submissions_by_status on widget_submissions (status, expires_at)',
    'create index widget_submissions_by_client on widget_submissions (client, status, expires_at)',
    'create index widget_submissions_by_slot on widget_submissions (slot_id) where slot_id is not null',
  );
}
