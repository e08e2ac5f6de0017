import { sql } from 'kysely';
import { z } from 'zod';
import { formatTimestamp } from '../../../../contract/time.js';
import type { TrashedFolder } from '../../../../contract/trash.js';
import { fail } from '../../../http/errors.js';
import { type Database, type Reader, total } from '../../../platform/db/index.js';
import { recordAudit, type WorkspaceActor } from '../../core/events/index.js';
import { writeLocked } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';
import type { LockedTx } from '../../locked.js';
import { getBucket, requireMayDestroy, requireOwn } from '../buckets/index.js';
import { decodeCursor, encodeCursor } from './cursors.js';
import { eventColumns, recordDeletions } from './file-events.js';
import { markFolder } from './folder-rows.js';
import { replacePathPrefix } from './folder-steps.js';
import { requireNoOverlap } from './folder-tasks.js';
import { newFolder } from './folders.js';
import { baseName, keyProblem } from './keys.js';
import { isKeyTaken, placeFile } from './place-file.js';
import { requireMayEraseVersions } from './protected-versions.js';
import type { TrashedFolderRow } from './tables.js';
import { type Purge, refuseHeldFiles, type TrashPage, trashRetention } from './trash.js';
import { isHeldByVersions } from './version-log.js';

const stepSize = 100;
const position = z.tuple([z.int(), z.string()]);

const filesOf = (db: Reader, folderId: string) => db.selectFrom('files').where('trashed_folder_id', '=', folderId);

export async function listTrashedFolders(
  { db }: Services,
  workspaceId: string,
  { bucket_id, limit, cursor }: TrashPage,
): Promise<{ items: TrashedFolder[]; nextCursor: string | null }> {
  const folderId = sql.ref<string>('folder.id');
  const files = db.read.selectFrom('files').where('trashed_folder_id', '=', folderId);
  const subfolders = db.read.selectFrom('trashed_subfolders').where('trashed_folder_id', '=', folderId);
  let query = db.read
    .selectFrom('trashed_folders as folder')
    .innerJoin('buckets', 'buckets.id', 'folder.bucket_id')
    .selectAll('folder')
    .select('buckets.name as bucket_name')
    .select(files.select(db.read.fn.countAll<number>().as('count')).as('files'))
    .select(files.select(total('current_size').as('size')).as('size'))
    .select(({ exists }) => exists(files.select('id').where(isHeldByVersions)).as('holds_versions'))
    .where('folder.workspace_id', '=', workspaceId)
    .where('buckets.deleted_at', 'is', null)
    // Its files may have left the trash one by one.
    .where(({ or, exists }) => or([exists(files.select('id')), exists(subfolders.select('path'))]));
  if (bucket_id) query = query.where('bucket_id', '=', (await getBucket(db.read, workspaceId, bucket_id)).id);
  if (cursor) {
    query = query.where(sql`(folder.trashed_at, folder.id)`, '<', sql`(${sql.join(decodeCursor(position, cursor))})`);
  }
  const rows = await db.report(
    query
      .orderBy('folder.trashed_at', 'desc')
      .orderBy('folder.id', 'desc')
      .limit(limit + 1),
  );
  const last = rows.length > limit && rows[limit - 1];
  return {
    items: rows.slice(0, limit).map((row) => ({
      id: row.id,
      bucketId: row.bucket_id,
      bucketName: row.bucket_name,
      path: row.path,
      name: baseName(row.path.slice(0, -1)),
      files: row.files ?? 0,
      size: row.size ?? 0,
      holdsVersions: Boolean(row.holds_versions),
      trashedAt: formatTimestamp(row.trashed_at),
      expiresAt: formatTimestamp(row.trashed_at + trashRetention),
    })),
    nextCursor: last ? encodeCursor([last.trashed_at, last.id]) : null,
  };
}

async function getTrashedFolder(db: Reader, workspaceId: string, id: string): Promise<TrashedFolderRow> {
  const query = db.selectFrom('trashed_folders').selectAll().where('id', '=', id.toLowerCase());
  const folder = requireOwn((await query.executeTakeFirst()) ?? fail(404, 'Not in the trash'), workspaceId);
  await getBucket(db, workspaceId, folder.bucket_id, 'Not in the trash');
  return folder;
}

/** Asked beforehand, so that a restore is refused whole instead of stopping halfway. */
async function requireFreeKeys(db: Database, folder: TrashedFolderRow, to: string): Promise<void> {
  const [taken] = await db.report(
    db.read
      .selectFrom('files as trashed')
      .innerJoin('files as live', (join) =>
        join
          .onRef('live.bucket_id', '=', 'trashed.bucket_id')
          .on('live.key', '=', replacePathPrefix('trashed.key', folder.path, to))
          .on('live.trashed_at', 'is', null),
      )
      .select('live.key')
      .where('trashed.trashed_folder_id', '=', folder.id)
      .limit(1),
  );
  if (taken) fail(409, `${taken.key} exists already; restore the folder under another name`);
}

/** Works in steps. Whatever a crash leaves behind is still in the trash, and the same call finishes it. */
export async function restoreFolder(
  services: Services,
  by: WorkspaceActor,
  id: string,
  toPath: string | undefined,
): Promise<{ bucketId: string; path: string; objectsRestored: number }> {
  const { db } = services;
  const folder = await getTrashedFolder(db.read, by.workspaceId, id);
  const to = toPath === undefined ? folder.path : newFolder(toPath);
  await requireFreeKeys(db, folder, to);
  await writeLocked(db, by.workspaceId, async (tx) => {
    await requireNoOverlap(tx, { bucket_id: folder.bucket_id, from_path: folder.path, to_path: to });
    const asset = await getBucket(tx, by.workspaceId, folder.bucket_id);
    await recordAudit(services, tx, by, { action: 'trash.restore_folder', asset, metadata: { path: to } });
  });

  let objectsRestored = 0;
  for (let after: string | undefined = ''; after !== undefined; ) {
    const from: string = after;
    const step = await writeLocked(db, by.workspaceId, (tx) => restoreFiles(services, tx, folder, to, from));
    objectsRestored += step.restored;
    after = step.lastKey;
  }
  while (await writeLocked(db, by.workspaceId, (tx) => restoreSubfolders(services, tx, folder, to)));

  const left = await filesOf(db.read, folder.id).select('key').limit(1).executeTakeFirst();
  if (left) fail(409, `Some files stay in the trash, as ${left.key} does, because their keys are taken or too long`);
  await writeLocked(db, by.workspaceId, (tx) => tx.deleteFrom('trashed_folders').where('id', '=', folder.id).execute());
  return { bucketId: folder.bucket_id, path: to, objectsRestored };
}

async function restoreFiles(
  services: Services,
  tx: LockedTx,
  folder: TrashedFolderRow,
  to: string,
  after: string,
): Promise<{ restored: number; lastKey: string | undefined }> {
  const some = filesOf(tx, folder.id).selectAll().where('key', '>', after).orderBy('key').limit(stepSize);
  const files = await some.execute();
  let restored = 0;
  for (const file of files) {
    const key = to + file.key.slice(folder.path.length);
    const isUnfit = key !== file.key && keyProblem(key) !== null;
    if (isUnfit || (await isKeyTaken(tx, file.bucket_id, key))) continue;
    await placeFile(services, tx, file, key);
    restored++;
  }
  return { restored, lastKey: files.length === stepSize ? files.at(-1)?.key : undefined };
}

/** True if there may be more. */
async function restoreSubfolders(
  { clock }: Services,
  tx: LockedTx,
  folder: TrashedFolderRow,
  to: string,
): Promise<boolean> {
  const some = tx.selectFrom('trashed_subfolders').select('path').where('trashed_folder_id', '=', folder.id);
  const subfolders = await tx
    .deleteFrom('trashed_subfolders')
    .where('trashed_folder_id', '=', folder.id)
    .where('path', 'in', some.limit(stepSize))
    .returning(['path', 'attributes', 'created_at'])
    .execute();
  for (const { path, ...facts } of subfolders) {
    await markFolder(tx, folder.bucket_id, to + path.slice(folder.path.length), clock.now(), facts);
  }
  return subfolders.length === stepSize;
}

/** Resolves with the number of files. */
export async function deleteTrashedFolder(
  services: Services,
  by: WorkspaceActor,
  id: string,
  { versions }: Purge,
): Promise<number> {
  const folder = await writeLocked(services.db, by.workspaceId, async (tx) => {
    const found = await getTrashedFolder(tx, by.workspaceId, id);
    await requireNoOverlap(tx, { bucket_id: found.bucket_id, from_path: found.path, to_path: null });
    const asset = await getBucket(tx, by.workspaceId, found.bucket_id);
    requireMayDestroy(by, asset, 'delete a folder for good');
    const held = filesOf(tx, found.id).select('id').where(isHeldByVersions).limit(1);
    if (!versions && (await held.executeTakeFirst())) refuseHeldFiles();
    await requireMayEraseVersions(tx, by, sql`files.trashed_folder_id = ${found.id}`);
    await recordAudit(services, tx, by, { action: 'trash.delete_folder', asset, metadata: { path: found.path } });
    return found;
  });
  let count = 0;
  for (let deleted = stepSize; deleted === stepSize; count += deleted) {
    deleted = await writeLocked(services.db, by.workspaceId, async (tx) => {
      // The bucket may have been protected since the last step.
      requireMayDestroy(by, await getBucket(tx, by.workspaceId, folder.bucket_id), 'delete a folder for good');
      const some = filesOf(tx, folder.id).select('id').limit(stepSize);
      const files = await tx.deleteFrom('files').where('id', 'in', some).returning(eventColumns).execute();
      await recordDeletions(services, tx, files);
      if (files.length < stepSize) await tx.deleteFrom('trashed_folders').where('id', '=', folder.id).execute();
      return files.length;
    });
  }
  return count;
}
