import type { Schema } from '../../platform/db/index.js';

export async function up(schema: Schema): Promise<void> {
  await schema.run(
    `create table candidates (
      slot_id bytetext primary key references upload_slots on delete cascade,
      workspace_id bytetext not null,
      filename bytetext not null,
      mime bytetext not null,
      scan_status bytetext,
      scan_details bytetext,
      submitted_at bigint not null
    )`,
    'create index candidates_by_workspace on candidates (workspace_id, submitted_at)',

    `create table replacement_requests (
      id bytetext primary key,
      workspace_id bytetext not null,
      file_id bytetext not null references files on delete cascade,
      token_hash bytetext not null unique,
      recipient_name bytetext,
      note bytetext,
      status bytetext not null,
      draft_slot_id bytetext,
      slot_id bytetext,
      schedule_id bytetext,
      filename bytetext,
      byte_size bigint,
      mime bytetext,
      expires_at bigint not null,
      submitted_at bigint,
      decided_at bigint,
      created_at bigint not null
    )`,
    'create index replacement_requests_by_file on replacement_requests (file_id, created_at)',
    'create index replacement_requests_by_workspace on replacement_requests (workspace_id, created_at)',
    'create index replacement_requests_by_slot on replacement_requests (slot_id) where slot_id is not null',
  );

  // A request goes with its file, by a cascade that no code sees; its waiting bytes must go too.
  const name = 'replacement_requests_release';
  const trigger = `create trigger ${name} after delete on replacement_requests for each row`;
  const release = 'delete from upload_slots where id in (old.slot_id, old.draft_slot_id);';
  if (schema.dialect === 'sqlite') await schema.run(`${trigger} begin ${release} end`);
  else {
    await schema.run(
      `create function ${name}() returns trigger language plpgsql as $$ begin ${release} return null; end $$`,
      `${trigger} execute function ${name}()`,
    );
  }
}
