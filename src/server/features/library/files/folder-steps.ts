import { sql } from 'kysely';
import { startsWith } from '../../../platform/db/index.js';
import type { Services } from '../../feature.js';
import type { LockedTx } from '../../locked.js';
import { ensureFolder, markFolder, pruneFolder, unmarkFolder } from './folder-rows.js';
import { keyProblem } from './keys.js';
import type { FileRow, FolderTaskRow } from './tables.js';
import { trashFiles } from './trash-rows.js';

/** Small enough that SQLite, which runs on the event loop, holds up other requests for milliseconds only. */
const stepSize = 100;

type Listed = Pick<FileRow, 'id' | 'key' | 'parent' | 'updated_at'>;

export interface Step {
  /** How many files it moved or trashed. */
  files: number;
  /** What is left to do. */
  rest: FolderTaskRow | undefined;
}

/** Does a bounded part of a move or delete: first the files, then the empty folders. */
export async function stepFolderTask(services: Services, tx: LockedTx, task: FolderTaskRow): Promise<Step> {
  const { bucket_id, from_path, to_path, after_key } = task;
  const nested = nestedSource(task);
  const listed = await tx
    .selectFrom('files')
    .select(['id', 'key', 'parent', 'updated_at'])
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

  const hasNested =
    nested !== null &&
    (await tx
      .selectFrom('folders')
      .select('path')
      .where('bucket_id', '=', bucket_id)
      .where('path', '=', nested)
      .executeTakeFirst());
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
  // The delete does not cover what was uploaded after it was asked for. Its first step runs with the request.
  const isFirstStep = task.after_key === task.from_path;
  const files = listed.filter((file) => isFirstStep || file.updated_at <= task.created_at);
  await trashFiles(services, tx, task.bucket_id, files);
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
    .select(['id', 'parent'])
    .where('bucket_id', '=', bucket_id)
    .where(
      'key',
      'in',
      files.map((file) => moved(file.key)),
    )
    .where('trashed_at', 'is', null)
    .execute();
  await trashFiles(services, tx, bucket_id, displaced);

  const parents = new Set(files.map((file) => file.parent));
  for (const parent of parents) await ensureFolder(tx, bucket_id, moved(parent), services.clock.now());
  const rebased = (column: string) =>
    sql<string>`${to} || substr(${sql.ref(column)}, cast(${[...from_path].length + 1} as integer))`;
  await tx
    .updateTable('files')
    .set({ key: rebased('key'), parent: rebased('parent') })
    .where(
      'id',
      'in',
      files.map((file) => file.id),
    )
    .execute();
  for (const parent of parents) await pruneFolder(tx, bucket_id, parent);
  return files.length;
}

/** Moves or removes folders that were made on purpose. True if there may be more. */
async function moveMarks(
  { clock }: Services,
  tx: LockedTx,
  task: FolderTaskRow,
  nested: string | null,
): Promise<boolean> {
  const { bucket_id, from_path, to_path } = task;
  const marked = await tx
    .selectFrom('folders')
    .select(['path', 'attributes'])
    .where('bucket_id', '=', bucket_id)
    .where(startsWith('path', from_path))
    .where(({ not, and }) => and(nested === null ? [] : [not(startsWith('path', nested))]))
    .where('is_explicit', '=', 1)
    .orderBy('path', 'desc')
    .limit(stepSize)
    .execute();
  for (const { path, attributes } of marked) {
    if (to_path !== null)
      await markFolder(tx, bucket_id, to_path + path.slice(from_path.length), clock.now(), { attributes });
    await unmarkFolder(tx, bucket_id, path);
  }
  return marked.length === stepSize;
}
