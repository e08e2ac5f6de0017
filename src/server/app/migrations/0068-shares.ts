import type { Schema } from '../../platform/db/index.js';
import { createTriggers } from '../../platform/db/triggers.js';

export async function up(schema: Schema): Promise<void> {
  await schema.run(
    `create table shares (
      id bytetext primary key,
      workspace_id bytetext not null references workspaces on delete cascade,
      token_hash bytetext not null unique,
      sealed_token bytetext not null,
      file_id bytetext references files on delete cascade,
      revision_number bigint,
      bucket_id bytetext references buckets on delete cascade,
      path bytetext,
      name bytetext,
      password_hash bytetext,
      expires_at bigint,
      max_downloads bigint,
      downloads bigint not null,
      notify smallint not null,
      is_ended smallint not null,
      revoked_at bigint,
      created_by bytetext,
      created_at bigint not null,
      check ((file_id is null) <> (bucket_id is null) and (bucket_id is null) = (path is null))
    )`,
    'create index shares_by_workspace on shares (workspace_id, id)',
    'create index shares_by_file on shares (file_id)',
    'create index shares_by_folder on shares (bucket_id, path)',

    `create table share_visits (
      id bytetext primary key,
      share_id bytetext not null references shares on delete cascade,
      kind bytetext not null,
      country bytetext,
      file bytetext,
      revision_number bigint,
      repeat_key bytetext,
      created_at bigint not null
    )`,
    'create index share_visits_by_share on share_visits (share_id, kind, id)',

    `create table archives (
      token_hash bytetext primary key,
      workspace_id bytetext not null references workspaces on delete cascade,
      name bytetext not null,
      selection bytetext not null,
      expires_at bigint not null
    )`,
  );
  // However a folder goes, a later one of the same name must not open to the old visitors.
  await createTriggers(schema, [
    {
      name: 'folders_end_shares',
      event: 'delete on folders',
      body: 'update shares set is_ended = 1 where bucket_id = old.bucket_id and path = old.path;',
    },
  ]);
}
