import type { Schema } from '../../platform/db/index.js';

export async function up(schema: Schema): Promise<void> {
  await schema.run(
    `create table users (
      id bytetext primary key,
      email bytetext not null,
      login bytetext unique,
      name bytetext not null,
      password_hash bytetext,
      avatar_url bytetext,
      is_operator smallint not null,
      created_at bigint not null
    )`,

    `create table workspaces (
      id bytetext primary key,
      name bytetext not null,
      picture_url bytetext,
      plan bytetext not null,
      billing_status bytetext not null default 'active',
      period_end bigint,
      api_access_disabled smallint not null default 0,
      upload_limit_bytes bigint,
      encryption_enabled smallint not null default 0,
      settings bytetext not null default '{}',
      used_bytes bigint not null default 0,
      reserved_bytes bigint not null default 0,
      created_at bigint not null,
      deleted_at bigint
    )`,

    `create table members (
      workspace_id bytetext not null references workspaces on delete cascade,
      user_id bytetext not null references users on delete cascade,
      role bytetext not null,
      created_at bigint not null,
      primary key (workspace_id, user_id)
    )`,
    'create index members_by_user on members (user_id)',
    `create unique index members_one_owner on members (workspace_id) where role = 'owner'`,

    `create table sessions (
      id bytetext primary key,
      user_id bytetext not null references users on delete cascade,
      token_hash bytetext not null unique,
      sso_workspace_id bytetext references workspaces on delete cascade,
      created_at bigint not null,
      expires_at bigint not null
    )`,
    'create index sessions_by_user on sessions (user_id)',
    'create index sessions_by_expiry on sessions (expires_at)',

    `create table api_keys (
      id bytetext primary key,
      workspace_id bytetext not null references workspaces on delete cascade,
      name bytetext not null,
      key_hash bytetext not null unique,
      scopes bytetext not null,
      created_by bytetext,
      created_at bigint not null,
      last_used_at bigint,
      expires_at bigint,
      revoked_at bigint
    )`,
    'create index api_keys_by_workspace on api_keys (workspace_id, id)',

    `create table usage_counters (
      workspace_id bytetext not null references workspaces on delete cascade,
      resource bytetext not null,
      period_start bigint not null,
      amount bigint not null,
      primary key (workspace_id, resource, period_start)
    )`,

    `create table audit_entries (
      id bytetext primary key,
      workspace_id bytetext not null references workspaces on delete cascade,
      action bytetext not null,
      asset_id bytetext,
      asset_name bytetext,
      user_id bytetext,
      key_id bytetext,
      success smallint not null,
      metadata bytetext not null,
      created_at bigint not null
    )`,
    'create index audit_entries_by_workspace on audit_entries (workspace_id, id)',

    `create table events (
      workspace_id bytetext not null references workspaces on delete cascade,
      id bytetext not null,
      type bytetext not null,
      data bytetext not null,
      created_at bigint not null,
      primary key (workspace_id, id)
    )`,
    'create index events_by_age on events (created_at)',
  );
}
