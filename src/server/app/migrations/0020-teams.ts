import type { Schema } from '../../platform/db/index.js';

export async function up(schema: Schema): Promise<void> {
  await schema.run(
    `create ${schema.dialect === 'postgres' ? 'unlogged ' : ''}table rate_windows (
      key bytetext primary key,
      hits bigint not null,
      ends_at bigint not null
    )`,

    `create table invitations (
      id bytetext primary key,
      workspace_id bytetext not null references workspaces on delete cascade,
      email bytetext not null,
      login bytetext not null,
      role bytetext not null,
      status bytetext not null,
      token_hash bytetext not null unique,
      invited_by bytetext,
      created_at bigint not null,
      expires_at bigint not null
    )`,
    'create index invitations_by_workspace on invitations (workspace_id, id)',

    `create table password_resets (
      user_id bytetext primary key references users on delete cascade,
      token_hash bytetext not null unique,
      expires_at bigint not null
    )`,

    `create table delivery_domains (
      id bytetext primary key,
      workspace_id bytetext not null references workspaces on delete cascade,
      hostname bytetext not null unique,
      challenge bytetext not null,
      verified_at bigint,
      checked_at bigint,
      ready smallint not null,
      edge_error bytetext,
      created_at bigint not null
    )`,
    'create index delivery_domains_by_workspace on delivery_domains (workspace_id, id)',

    'alter table workspaces add column sso_enforced smallint not null default 0',
    'alter table users add column home_workspace_id bytetext references workspaces on delete cascade',
    'create index users_by_home on users (home_workspace_id) where home_workspace_id is not null',
    'create index sessions_by_workspace on sessions (sso_workspace_id) where sso_workspace_id is not null',

    `create table sso_configurations (
      workspace_id bytetext primary key references workspaces on delete cascade,
      revision bytetext not null,
      issuer bytetext not null,
      client_id bytetext not null,
      client_secret bytetext not null,
      email_domains bytetext not null,
      trust_email smallint not null,
      enabled smallint not null,
      tested_at bigint
    )`,

    `create table sso_identities (
      workspace_id bytetext not null,
      issuer bytetext not null,
      subject bytetext not null,
      user_id bytetext not null,
      created_at bigint not null,
      primary key (workspace_id, issuer, subject),
      foreign key (workspace_id, user_id) references members (workspace_id, user_id) on delete cascade
    )`,
    'create index sso_identities_by_member on sso_identities (workspace_id, user_id)',
  );
}
