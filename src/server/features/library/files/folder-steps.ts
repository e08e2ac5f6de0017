import { type RawBuilder, sql } from 'kysely';
import { insertRow, startsWith } from '../../../platform/db/index.js';
import type { Services } from '../../feature.js';
import type { LockedTx } from '../../locked.js';
import { eventColumns, type NamedFile, recordFileEvent } from './file-events.js';
import { ensureFolder, folderExists, markFolder, pruneFolder, unmarkFolder } from './folder-rows.js';
import { keyProblem } from './keys.js';
import { cancelWritesUnder, moveWrites, pendingWritesUnder } from './pending-writes.js';
import { isKeyTaken } from './place-file.js';
import { findFileByKey } from './queries.js';
import type { FileRow, FolderTaskRow } from './tables.js';
import { trashFiles } from './trash-rows.js';
import { logVersions } from './version-log.js';

/** Small enough that SQLite, which runs on the event loop, holds up other requests for milliseconds only. */
const stepSize = 100;

type Listed = NamedFile & Pick<FileRow, 'parent'>;

export interface Step {
  /** How many files it moved or trashed. */
  files: number;
  /** What is left to do. */
  rest: FolderTaskRow | undefined;
}

/** Cancels the uploads that are bound for the folder, and returns its id in the trash, if there is such a folder. */
export async function beginDelete(tx: LockedTx, task: FolderTaskRow): Promise<string | null> {
  const { id, workspace_id, bucket_id, from_path: path, created_at: trashed_at } = task;
  await cancelWritesUnder(tx, bucket_id, path);
  if (!(await folderExists(tx, bucket_id, path))) return null;
  await insertRow(tx, 'trashed_folders', { id, workspace_id, bucket_id, path, trashed_at });
  return id;
}

/** Uploads that have no file yet move with their folder at once. The others move when their file does. */
export async function moveFirstUploads(
  tx: LockedTx,
  { bucket_id, from_path }: FolderTaskRow,
  to: string,
): Promise<void> {
  for (const key of new Set((await pendingWritesUnder(tx, bucket_id, from_path)).map((write) => write.key))) {
    const moved = to + key.slice(from_path.length);
    const stays =
      keyProblem(moved) || (await findFileByKey(tx, bucket_id, key)) || (await isKeyTaken(tx, bucket_id, moved));
    if (!stays) await moveWrites(tx, { bucket_id, key }, { bucket_id, key: moved });
  }
}

/** A column's path, with the folder `from` at its start replaced by `to`. */
export const replacePathPrefix = (column: string, from: string, to: string): RawBuilder<string> =>
  sql<string>`${to} || substr(${sql.ref(column)}, cast(${[...from].length + 1} as integer))`;

/** Does a bounded part of a move or delete: first the files, then the empty folders. */
export async function stepFolderTask(services: Services, tx: LockedTx, task: FolderTaskRow): Promise<Step> {
  const { bucket_id, from_path, to_path, after_key } = task;
  const nested = nestedSource(task);
  const listed = await tx
    .selectFrom('files')
    .select([...eventColumns, 'parent'])
    .where('bucket_id', '=', bucket_id)
    .where('key', '>', after_key)
    .where('key', '<', `${from_path.slice(0, -1)}0`) // '0' follows '/'.
    .where('trashed_at', 'is', null)
    .orderBy('key')
    .limit(stepSize)
    .execute();
  const due = listed.filter((file) => nested === null || !file.key.startsWith(nested));
  const files = await (to_path === null
    ? deleteFiles(services, tx, task, due)
    : moveFiles(services, tx, task, to_path, due));
  const rest = { ...task, after_key: listed.at(-1)?.key ?? after_key };
  if (listed.length === stepSize || (await moveMarks(services, tx, task, nested))) return { files, rest };

  const hasNested = nested !== null && (await folderExists(tx, bucket_id, nested));
  return { files, rest: hasNested ? { ...task, from_path: nested, to_path: from_path, after_key: nested } : undefined };
}

/**
 * When `a/b/` moves up to `a/`, what is in `a/b/b/` lands in `a/b/` again. That part waits until the rest has
 * left, and then moves as a task of its own, so that no file moves twice or displaces one that has yet to move.
 */
function nestedSource({ from_path, to_path }: FolderTaskRow): string | null {
  return to_path !== null && from_path.startsWith(to_path) ? from_path + from_path.slice(to_path.length) : null;
}

async function deleteFiles(services: Services, tx: LockedTx, task: FolderTaskRow, listed: Listed[]): Promise<number> {
  if (listed.length === 0) return 0;
  // The delete does not cover what arrived after it was asked for.
  const arrivals = await tx
    .selectFrom('folder_task_arrivals')
    .select('file_id')
    .where('task_id', '=', task.id)
    .where(
      'file_id',
      'in',
      listed.map((file) => file.id),
    )
    .execute();
  const files = listed.filter((file) => !arrivals.some(({ file_id }) => file_id === file.id));
  await trashFiles(services, tx, files, { folderId: task.trashed_folder_id });
  return files.length;
}

async function moveFiles(
  services: Services,
  tx: LockedTx,
  { bucket_id, from_path }: FolderTaskRow,
  to: string,
  listed: Listed[],
): Promise<number> {
  const moved = (path: string) => to + path.slice(from_path.length);
  // Lengths were checked at the start; a longer key that has arrived since stays where it is.
  const files = listed.filter((file) => keyProblem(moved(file.key)) === null);
  if (files.length === 0) return 0;
  const displaced = await tx
    .selectFrom('files')
    .select([...eventColumns, 'parent'])
    .where('bucket_id', '=', bucket_id)
    .where(
      'key',
      'in',
      files.map((file) => moved(file.key)),
    )
    .where('trashed_at', 'is', null)
    .execute();
  await trashFiles(services, tx, displaced);

  const parents = new Set(files.map((file) => file.parent));
  for (const parent of parents) await ensureFolder(tx, bucket_id, moved(parent), services.clock.now());
  await tx
    .updateTable('files')
    .set({ key: replacePathPrefix('key', from_path, to), parent: replacePathPrefix('parent', from_path, to) })
    .where(
      'id',
      'in',
      files.map((file) => file.id),
    )
    .execute();
  for (const parent of parents) await pruneFolder(tx, bucket_id, parent);
  await logVersions(
    services,
    tx,
    bucket_id,
    files.flatMap(({ key }) => [key, moved(key)]),
  );
  const pending = await Promise.all([from_path, to].map((path) => pendingWritesUnder(tx, bucket_id, path)));
  const awaited = new Set(pending.flat().map((write) => write.key));
  for (const file of files) {
    const placed = { ...file, key: moved(file.key) };
    if (awaited.has(file.key) || awaited.has(placed.key)) await moveWrites(tx, file, placed);
    await recordFileEvent(services, tx, 'asset.moved', placed, { previousBucketId: bucket_id, previousKey: file.key });
  }
  return files.length;
}

/** Moves or trashes folders that were made on purpose. True if there may be more. */
export async function moveMarks(
  { clock }: Services,
  tx: LockedTx,
  task: FolderTaskRow,
  nested: string | null,
  toBucketId = task.bucket_id,
): Promise<boolean> {
  const { bucket_id, from_path, to_path, trashed_folder_id } = task;
  const marked = await tx
    .selectFrom('folders')
    .select(['path', 'attributes', 'created_at'])
    .where('bucket_id', '=', bucket_id)
    .where(startsWith('path', from_path))
    .where(({ not, and }) => and(nested === null ? [] : [not(startsWith('path', nested))]))
    .where('is_explicit', '=', 1)
    .orderBy('path', 'desc')
    .limit(stepSize)
    .execute();
  for (const { path, attributes, created_at } of marked) {
    if (to_path !== null)
      await markFolder(tx, toBucketId, to_path + path.slice(from_path.length), clock.now(), { attributes });
    if (trashed_folder_id !== null) {
      await tx
        .insertInto('trashed_subfolders')
        .values({ trashed_folder_id, path, attributes, created_at })
        .onConflict((conflict) => conflict.doNothing())
        .execute();
    }
    await unmarkFolder(tx, bucket_id, path);
  }
  return marked.length === stepSize;
}
