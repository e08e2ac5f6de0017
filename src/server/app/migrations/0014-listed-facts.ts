import type { Schema } from '../../platform/db/index.js';
import { createTriggers } from '../../platform/db/triggers.js';

/** Copies onto each file what listings show of its current revision. Fetching that costs two random reads a file. */
export async function up(schema: Schema): Promise<void> {
  const columns = '(current_size, current_mime, current_sha256)';
  const current = 'from revisions where file_id = files.id and number = files.current_number';
  const copy = `update files set ${columns} = (select byte_size, mime, sha256 ${current}) where exists (select 1 ${current})`;
  await schema.run(
    'alter table files add column current_size bigint not null default 0',
    `alter table files add column current_mime bytetext not null default ''`,
    `alter table files add column current_sha256 bytetext not null default ''`,
    copy,
  );
  await createTriggers(schema, [
    {
      name: 'revisions_copy_facts',
      event: 'insert on revisions',
      body: `update files set ${columns} = (new.byte_size, new.mime, new.sha256) where id = new.file_id and current_number = new.number;`,
    },
    { name: 'files_copy_facts', event: 'update of current_number on files', body: `${copy} and id = new.id;` },
  ]);
}
