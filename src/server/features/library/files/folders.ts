import { sql } from 'kysely';
import { fail } from '../../../http/errors.js';
import { type Database, startsWith } from '../../../platform/db/index.js';
import { recordAudit, type WorkspaceActor } from '../../core/events/index.js';
import { writeLocked } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';
import { getBucket } from '../buckets/index.js';
import { folderExists, markFolder } from './folder-rows.js';
import { runFolderTask } from './folder-tasks.js';
import { asFolder, keyProblem, maxKeyBytes, maxPathLength, normalizeFolder } from './keys.js';
import type { Transfer } from './tables.js';
import { requireTransferable } from './transfer-steps.js';

export function newFolder(path: string): string {
  const folder = normalizeFolder(path, 'Invalid folder path');
  const problem = keyProblem(`${folder}x`);
  return problem ? fail(422, `Invalid folder path: ${problem}`) : folder;
}

/** Taken as it is written, since S3 clients can make folders that `normalizeFolder` would change. */
const existingFolder = (path: string): string =>
  asFolder(path) || fail(400, 'The root of a bucket cannot be moved or deleted');

export function createFolder(services: Services, by: WorkspaceActor, bucketId: string, given: string): Promise<void> {
  const path = newFolder(given) || fail(400, 'A folder needs a name');
  return writeLocked(services.db, by.workspaceId, async (tx) => {
    const bucket = await getBucket(tx, by.workspaceId, bucketId);
    await markFolder(tx, bucket.id, path, services.clock.now());
    await recordAudit(services, tx, by, { action: 'bucket.folder_create', asset: bucket, metadata: { path } });
  });
}

export async function moveFolder(
  services: Services,
  by: WorkspaceActor,
  bucketId: string,
  given: { from_path: string; to_path: string },
): Promise<number> {
  const bucket = await getBucket(services.db.read, by.workspaceId, bucketId);
  const from_path = existingFolder(given.from_path);
  const to_path = newFolder(given.to_path);
  if (to_path.startsWith(from_path)) fail(400, 'Cannot move a folder into itself');
  await requireKeysFit(services.db, bucket.id, from_path, to_path);
  return runFolderTask(services, by, bucket.id, { from_path, to_path });
}

/** Copies a folder, or moves it to another bucket. `skipped` counts the files that a change meanwhile kept behind. */
export async function transferFolder(
  services: Services,
  caller: WorkspaceActor,
  action: Transfer['action'],
  bucketId: string,
  given: { from_path: string; to_path: string; to_bucket_id?: string | undefined },
): Promise<{ files: number; skipped: number }> {
  const { db } = services;
  const { workspaceId, userId, keyId } = caller;
  const source = await getBucket(db.read, workspaceId, bucketId);
  const bucket = await getBucket(db.read, workspaceId, given.to_bucket_id ?? bucketId);
  const from = asFolder(given.from_path) || fail(400, 'Name a folder, not the root of the bucket');
  const to = newFolder(given.to_path);
  if (!(await folderExists(db.read, source.id, from))) fail(404, 'Folder not found');
  // Copying `a/b/` up to `a/` would put what is in `a/b/b/` back into `a/b/`.
  const landsInItself =
    to.startsWith(from) ||
    (from.startsWith(to) && (await folderExists(db.read, source.id, from + from.slice(to.length))));
  if (bucket.id === source.id && landsInItself) fail(400, 'Cannot copy a folder into itself');
  await requireKeysFit(db, source.id, from, to);
  const planned = await requireTransferable(services, { action, source, bucket, from, to });
  const by = { workspaceId, userId, keyId };
  const files = await runFolderTask(
    services,
    caller,
    source.id,
    { from_path: from, to_path: to },
    { action, bucketId: bucket.id, by },
  );
  return { files, skipped: Math.max(0, planned - files) };
}

export const deleteFolder = (services: Services, by: WorkspaceActor, bucketId: string, path: string): Promise<number> =>
  runFolderTask(services, by, bucketId, { from_path: existingFolder(path), to_path: null });

/** Asked beforehand, so that a move is refused whole instead of stopping halfway. */
async function requireKeysFit(db: Database, bucketId: string, from: string, to: string): Promise<void> {
  const longestPath = maxPathLength + 1 - [...to].length + [...from].length;
  const longestKey = maxKeyBytes - Buffer.byteLength(to) + Buffer.byteLength(from);
  const folders = db.read
    .selectFrom('folders')
    .select('path')
    .where('bucket_id', '=', bucketId)
    .where(startsWith('path', from))
    .where(sql<boolean>`(length(path) > ${longestPath} or octet_length(path) >= ${longestKey})`);
  const files = db.read
    .selectFrom('files')
    .select('key as path')
    .where('bucket_id', '=', bucketId)
    .where(startsWith('key', from))
    .where('trashed_at', 'is', null)
    .where(sql`octet_length(key)`, '>', longestKey);
  const [tooLong] = await db.report(folders.unionAll(files).limit(1));
  if (tooLong) fail(422, `The destination would make this path too long: ${tooLong.path}`);
}
