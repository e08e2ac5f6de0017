import type { Schema } from '../../platform/db/index.js';

export async function up(schema: Schema): Promise<void> {
  await schema.run(
    'alter table sessions add column last_used_at bigint',
    'alter table sessions add column address bytetext',
    'alter table sessions add column user_agent bytetext',

    `create table authenticators (
      user_id bytetext primary key references users on delete cascade,
      sealed_secret bytetext not null,
      enabled_at bigint,
      last_step bigint not null default 0,
      failures bigint not null default 0,
      locked_until bigint not null default 0
    )`,
    `create table recovery_codes (
      user_id bytetext not null references authenticators on delete cascade,
      code_hash bytetext not null,
      primary key (user_id, code_hash)
    )`,

    `create table unconfirmed_addresses (
      user_id bytetext primary key references users on delete cascade,
      invitation_id bytetext
    )`,
  );
}
