import type { Schema } from '../../platform/db/index.js';

export async function up(schema: Schema): Promise<void> {
  await schema.run(
    `create table notifications (
      id bytetext primary key,
      workspace_id bytetext not null,
      user_id bytetext not null,
      kind bytetext not null,
      title bytetext not null,
      body bytetext not null,
      path bytetext not null,
      resource bytetext not null,
      created_at bigint not null,
      read_at bigint,
      foreign key (workspace_id, user_id) references members on delete cascade
    )`,
    'create index notifications_by_member on notifications (workspace_id, user_id, id)',
    'create index notifications_by_age on notifications (created_at)',

    `create table notification_preferences (
      workspace_id bytetext not null,
      user_id bytetext not null,
      kinds bytetext not null,
      webhook_url bytetext,
      primary key (workspace_id, user_id),
      foreign key (workspace_id, user_id) references members on delete cascade
    )`,

    `create table warnings_given (
      workspace_id bytetext not null references workspaces on delete cascade,
      subject bytetext not null,
      primary key (workspace_id, subject)
    )`,
  );
}
