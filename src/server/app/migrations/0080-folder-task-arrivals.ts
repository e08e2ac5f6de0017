import type { Schema } from '../../platform/db/index.js';
import { createTriggers } from '../../platform/db/triggers.js';

/** Notes the files that are written to a folder while it is being deleted. Times cannot tell, since clocks step back. */
export async function up(schema: Schema): Promise<void> {
  const deletesFolderOf = (file: string) =>
    `to_path is null and task.bucket_id = ${file}.bucket_id and substr(${file}.key, 1, length(from_path)) = from_path`;
  await schema.run(
    `create table folder_task_arrivals (
      task_id bytetext not null references folder_tasks on delete cascade,
      file_id bytetext not null,
      primary key (task_id, file_id)
    )`,
    `insert into folder_task_arrivals (task_id, file_id)
      select task.id, files.id from folder_tasks as task cross join files
      where ${deletesFolderOf('files')} and files.updated_at > task.created_at`,
  );
  const body = `insert into folder_task_arrivals (task_id, file_id)
    select task.id, new.id from folder_tasks as task where ${deletesFolderOf('new')}
    on conflict do nothing;`;
  await createTriggers(schema, [
    { name: 'files_arrive_new', event: 'insert on files', body },
    { name: 'files_arrive_changed', event: 'update of current_number, key on files', body },
  ]);
}
