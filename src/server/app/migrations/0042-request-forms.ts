import type { Schema } from '../../platform/db/index.js';

export async function up(schema: Schema): Promise<void> {
  await schema.run(
    `create table request_forms (
      id bytetext primary key,
      workspace_id bytetext not null references workspaces on delete cascade,
      name bytetext not null,
      instructions bytetext,
      fields bytetext not null,
      token_hash bytetext not null unique,
      sealed_token bytetext not null,
      expires_at bigint not null,
      revoked_at bigint,
      created_at bigint not null
    )`,
    'create index request_forms_by_workspace on request_forms (workspace_id, created_at)',

    `create table form_submissions (
      id bytetext primary key,
      workspace_id bytetext not null,
      form_id bytetext not null references request_forms on delete cascade,
      respondent_name bytetext,
      respondent_email bytetext,
      submitted_at bigint,
      created_at bigint not null
    )`,
    'create index form_submissions_by_form on form_submissions (form_id)',
    'create index form_submissions_by_workspace on form_submissions (workspace_id, created_at)',

    `create table form_files (
      id bytetext primary key,
      workspace_id bytetext not null,
      submission_id bytetext not null references form_submissions on delete cascade,
      field_id bytetext not null,
      label bytetext not null,
      slot_id bytetext,
      filename bytetext not null,
      mime bytetext not null,
      byte_size bigint not null,
      status bytetext not null,
      bucket_id bytetext not null,
      target_file_id bytetext,
      result_file_id bytetext,
      note bytetext,
      created_at bigint not null,
      unique (submission_id, field_id)
    )`,
    'create index form_files_by_slot on form_files (slot_id) where slot_id is not null',
  );
}
