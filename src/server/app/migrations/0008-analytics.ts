import type { Schema } from '../../platform/db/index.js';

export async function up(schema: Schema): Promise<void> {
  await schema.run(
    `create table traffic (
      workspace_id bytetext not null references workspaces on delete cascade,
      span bytetext not null,
      asset_id bytetext not null,
      starts_at bigint not null,
      requests bigint not null,
      bytes bigint not null,
      hits bigint not null,
      errors bigint not null,
      missing bigint not null,
      latencies bytetext not null,
      p95_ms double precision not null,
      primary key (workspace_id, span, asset_id, starts_at)
    )`,
    'create index traffic_by_age on traffic (span, starts_at)',

    `create table traffic_sources (
      workspace_id bytetext not null references workspaces on delete cascade,
      span bytetext not null,
      asset_id bytetext not null,
      starts_at bigint not null,
      source bytetext not null,
      requests bigint not null,
      bytes bigint not null,
      primary key (workspace_id, span, asset_id, starts_at, source)
    )`,
    'create index traffic_sources_by_age on traffic_sources (span, starts_at)',

    `create table admitted_sources (
      workspace_id bytetext not null references workspaces on delete cascade,
      starts_at bigint not null,
      source bytetext not null,
      primary key (workspace_id, starts_at, source)
    )`,

    `create index audit_entries_of_deletes on audit_entries (asset_id) where action = 'bucket.object_delete'`,
  );
}
