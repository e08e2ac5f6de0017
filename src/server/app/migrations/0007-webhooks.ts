import type { Schema } from '../../platform/db/index.js';

export async function up(schema: Schema): Promise<void> {
  await schema.run(
    `create table webhooks (
      id bytetext primary key,
      workspace_id bytetext not null references workspaces on delete cascade,
      url bytetext not null,
      destination_type bytetext not null,
      events bytetext not null,
      secret bytetext,
      created_at bigint not null,
      deleted_at bigint
    )`,
    'create index webhooks_by_workspace on webhooks (workspace_id, id)',

    `create table webhook_deliveries (
      id bytetext primary key,
      webhook_id bytetext not null references webhooks on delete cascade,
      event_id bytetext not null,
      event_type bytetext not null,
      body bytetext not null,
      status bytetext not null,
      attempts integer not null,
      response_status integer,
      error bytetext,
      created_at bigint not null,
      unique (webhook_id, event_id)
    )`,
    'create index webhook_deliveries_in_order on webhook_deliveries (webhook_id, id)',
    'create index webhook_deliveries_by_age on webhook_deliveries (created_at)',
  );
}
