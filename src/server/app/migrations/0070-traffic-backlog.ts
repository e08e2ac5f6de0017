import type { Schema } from '../../platform/db/index.js';

export async function up(schema: Schema): Promise<void> {
  await schema.run(
    `create table traffic_backlog (
      id bytetext primary key,
      workspace_id bytetext not null references workspaces on delete cascade,
      hour bigint not null,
      shard bytetext not null,
      files bigint not null,
      tallies bytetext not null
    )`,
    'create index traffic_backlog_by_shard on traffic_backlog (workspace_id, hour, shard, files)',
  );
}
