import type { Schema } from '../../platform/db/index.js';

export async function up(schema: Schema): Promise<void> {
  await schema.run(
    `create table media_facts (
      file_id bytetext not null,
      number bigint not null,
      facts bytetext not null,
      due_at bigint,
      primary key (file_id, number),
      foreign key (file_id, number) references revisions (file_id, number) on update cascade on delete cascade
    )`,
    // Due at 1, so that new uploads, which are due at 0, go first.
    `insert into media_facts (file_id, number, facts, due_at)
      select file_id, number, coalesce('{"width":' || width || ',"height":' || height || '}', '{}'), 1
      from revisions
      where width is not null or mime = 'application/pdf' or mime like 'video/%' or mime like 'audio/%'`,
    'create index media_facts_due on media_facts (due_at) where due_at is not null',
  );
}
