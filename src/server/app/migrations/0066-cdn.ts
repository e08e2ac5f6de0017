import type { Schema } from '../../platform/db/index.js';
import { createTriggers } from '../../platform/db/triggers.js';

export async function up(schema: Schema): Promise<void> {
  await schema.run(
    `create table cdn_connections (
      id bytetext primary key,
      workspace_id bytetext references workspaces on delete set null,
      all_workspaces smallint not null,
      provider bytetext not null,
      zone bytetext,
      url bytetext,
      sealed_token bytetext not null,
      calls_per_minute integer not null,
      recent_calls bytetext not null,
      next_call_at bigint not null,
      failures integer not null,
      error bytetext,
      failed_at bigint,
      purged_at bigint,
      created_at bigint not null
    )`,
    'create index cdn_connections_by_workspace on cdn_connections (workspace_id)',
    'create index cdn_connections_for_all on cdn_connections (all_workspaces)',
    // With a foreign key, deleting a connection on PostgreSQL could fail an upload that is queueing a purge for it.
    `create table cdn_purges (
      connection_id bytetext not null,
      tag bytetext not null,
      covered_by bytetext not null,
      sequence bigint not null,
      version bigint not null,
      due_at bigint not null,
      primary key (connection_id, tag)
    )`,
    'create index cdn_purges_in_order on cdn_purges (connection_id, due_at, sequence)',
  );
  const noteChange = (event: string, row: string) => ({
    name: `cdn_connections_links_${event.split(' ')[0]}`,
    event: `${event} on cdn_connections`,
    // Answers carry wider tags while a CDN is connected, so the servers' own caches must hear of it.
    body: `insert into link_changes (source, purge, workspace_id)
      values ('cdn_connections', 0, case when ${row}.all_workspaces = 0 then ${row}.workspace_id end);`,
  });
  await createTriggers(schema, [
    noteChange('insert', 'new'),
    noteChange('update of all_workspaces', 'new'),
    noteChange('delete', 'old'),
    {
      // The usual notice names the file's new bucket, but copies in a CDN carry the tag of the old one.
      name: 'files_links_leave_bucket',
      event: 'update of bucket_id on files',
      when: 'old.bucket_id <> new.bucket_id',
      body: `insert into link_changes (source, purge, workspace_id, bucket_id, file_id)
        values ('files', 1, old.workspace_id, old.bucket_id, old.id);`,
    },
    {
      name: 'link_changes_cdn_purges',
      event: 'insert on link_changes',
      when: 'new.purge = 1 and new.workspace_id is not null',
      body: `insert into cdn_purges (connection_id, tag, covered_by, sequence, version, due_at)
        select id, coalesce('asset-' || new.file_id, 'bucket-' || new.bucket_id, 'workspace-' || new.workspace_id),
          coalesce('bucket-' || new.bucket_id, 'workspace-' || new.workspace_id), new.sequence, 1, 0
        from cdn_connections where workspace_id = new.workspace_id or all_workspaces = 1
        on conflict (connection_id, tag) do update set
          version = cdn_purges.version + 1,
          covered_by = case when cdn_purges.covered_by = excluded.covered_by then excluded.covered_by
            else 'workspace-' || new.workspace_id end,
          sequence = case when cdn_purges.due_at = 0 then cdn_purges.sequence else excluded.sequence end,
          due_at = 0;`,
    },
  ]);
}
