import type { Schema } from '../../platform/db/index.js';

export async function up(schema: Schema): Promise<void> {
  await schema.run(
    `create table collections (
      id bytetext primary key,
      workspace_id bytetext not null references workspaces on delete cascade,
      slug bytetext not null unique,
      name bytetext not null,
      description bytetext,
      access_mode bytetext not null,
      password_hash bytetext,
      expires_at bigint,
      noindex smallint not null,
      brand_name bytetext,
      brand_logo_url bytetext,
      brand_url bytetext,
      primary_color bytetext,
      accent_color bytetext,
      remove_service_branding smallint not null,
      view_count bigint not null,
      download_count bigint not null,
      created_at bigint not null,
      updated_at bigint not null
    )`,
    'create index collections_by_workspace on collections (workspace_id)',

    `create table collection_items (
      id bytetext primary key,
      collection_id bytetext not null references collections on delete cascade,
      file_id bytetext not null references files on delete cascade,
      sort_key bigint not null,
      pinned_number bigint,
      created_at bigint not null,
      unique (collection_id, file_id)
    )`,
    'create index collection_items_by_file on collection_items (file_id)',

    `create table collection_days (
      collection_id bytetext not null references collections on delete cascade,
      day bytetext not null,
      views bigint not null,
      downloads bigint not null,
      primary key (collection_id, day)
    )`,
  );
}
