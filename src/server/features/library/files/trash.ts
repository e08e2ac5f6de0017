import { sql } from 'kysely';
import { z } from 'zod';
import { formatTimestamp } from '../../../../contract/time.js';
import type { TrashEntry } from '../../../../contract/trash.js';
import { fail } from '../../../http/errors.js';
import { day, hour } from '../../../platform/clock.js';
import { prune, type Reader } from '../../../platform/db/index.js';
import type { Chore } from '../../../platform/jobs/index.js';
import { recordAudit, type WorkspaceActor } from '../../core/events/index.js';
import { writeLocked } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';
import type { LockedTx } from '../../locked.js';
import { getBucket, isAdminSession, requireMayDestroy, requireOwn } from '../buckets/index.js';
import { decodeCursor, encodeCursor } from './cursors.js';
import { selectEntries } from './file-entries.js';
import { eventColumns, recordDeletions } from './file-events.js';
import { placeFile } from './place-file.js';
import { requireMayEraseVersions } from './protected-versions.js';
import { eraseFile } from './remove-file.js';
import { requireDestination } from './rename-file.js';
import type { FileRow } from './tables.js';
import { holdsVersions, isHeldByVersions } from './version-log.js';

export const trashRetention = 30 * day;
const stepSize = 100;
const position = z.tuple([z.int(), z.string()]);

export interface TrashPage {
  bucket_id?: string | undefined;
  limit: number;
  cursor?: string | undefined;
}

export async function listTrash(
  { db }: Services,
  workspaceId: string,
  { bucket_id, limit, cursor, folder_id, loose }: TrashPage & { folder_id?: string | undefined; loose: boolean },
): Promise<{ items: TrashEntry[]; nextCursor: string | null }> {
  let query = selectEntries(db.read)
    .innerJoin('buckets', 'buckets.id', 'files.bucket_id')
    .select(['bucket_id', 'buckets.name as bucket_name', 'trashed_at', 'trashed_folder_id'])
    .select(isHeldByVersions.as('holds_versions'))
    .where('files.workspace_id', '=', workspaceId)
    .where('trashed_at', 'is not', null)
    .where('buckets.deleted_at', 'is', null)
    .$narrowType<{ trashed_at: number }>();
  if (bucket_id) query = query.where('bucket_id', '=', (await getBucket(db.read, workspaceId, bucket_id)).id);
  if (folder_id) query = query.where('trashed_folder_id', '=', folder_id.toLowerCase());
  if (loose) query = query.where('trashed_folder_id', 'is', null);
  if (cursor) query = query.where(sql`(trashed_at, files.id)`, '<', sql`(${sql.join(decodeCursor(position, cursor))})`);
  const rows = await db.report(
    query
      .orderBy('trashed_at', 'desc')
      .orderBy('files.id', 'desc')
      .limit(limit + 1),
  );
  const last = rows.length > limit && rows[limit - 1];
  return {
    items: rows.slice(0, limit).map((row) => ({
      assetId: row.id,
      bucketId: row.bucket_id,
      bucketName: row.bucket_name,
      key: row.key,
      name: row.name,
      size: row.byte_size,
      contentType: row.mime,
      folderId: row.trashed_folder_id,
      holdsVersions: Boolean(row.holds_versions),
      trashedAt: formatTimestamp(row.trashed_at),
      expiresAt: formatTimestamp(row.trashed_at + trashRetention),
    })),
    nextCursor: last ? encodeCursor([last.trashed_at, last.id]) : null,
  };
}

async function getTrashed(tx: LockedTx, workspaceId: string, assetId: string): Promise<FileRow> {
  const file = await tx
    .selectFrom('files')
    .selectAll()
    .where('id', '=', assetId.toLowerCase())
    .where('trashed_at', 'is not', null)
    .executeTakeFirst();
  return requireOwn(file ?? fail(404, 'Not in the trash'), workspaceId);
}

export function restoreFile(services: Services, by: WorkspaceActor, assetId: string, toKey?: string): Promise<FileRow> {
  return writeLocked(services.db, by.workspaceId, async (tx) => {
    const file = await getTrashed(tx, by.workspaceId, assetId);
    const key = toKey ?? file.key;
    await requireDestination(tx, await getBucket(tx, by.workspaceId, file.bucket_id), file, key);
    const restored = await placeFile(services, tx, file, key);
    await recordAudit(services, tx, by, {
      action: 'trash.restore',
      asset: restored,
      metadata: { bucketId: file.bucket_id, key },
    });
    return restored;
  });
}

export interface Purge {
  /** Files that hold S3 versions go too. */
  versions: boolean;
}

export const refuseHeldFiles = (): never =>
  fail(409, { code: 'holds_versions', message: 'That would erase S3 versions. Send versions=true to do so.' });

/** The condition on `files` for those that a purge may erase. */
const isPurgeable = ({ versions }: Purge) => (versions ? sql<boolean>`1 = 1` : sql<boolean>`not ${isHeldByVersions}`);

export function deleteFromTrash(
  services: Services,
  by: WorkspaceActor,
  assetId: string,
  { versions }: Purge,
): Promise<void> {
  return writeLocked(services.db, by.workspaceId, async (tx) => {
    const file = await getTrashed(tx, by.workspaceId, assetId);
    const bucket = await tx
      .selectFrom('buckets')
      .selectAll()
      .where('id', '=', file.bucket_id)
      .executeTakeFirstOrThrow();
    requireMayDestroy(by, bucket, 'delete a file for good');
    if (!versions && (await holdsVersions(tx, file.id))) refuseHeldFiles();
    await requireMayEraseVersions(tx, by, sql`files.id = ${file.id}`);
    await eraseFile(services, tx, file);
    await recordAudit(services, tx, by, {
      action: 'trash.delete',
      asset: file,
      metadata: { bucketId: file.bucket_id, key: file.key },
    });
  });
}

const trashedBy = (db: Reader, instant: number) =>
  db
    .selectFrom('files')
    .select('id')
    .where('trashed_at', '<=', instant)
    .where(isPurgeable({ versions: false }));

/** The whole trash is refused, not emptied in part, while it holds anything from a protected bucket. */
async function requireMayEmpty(tx: LockedTx, by: WorkspaceActor, bucketId: string | undefined): Promise<void> {
  if (isAdminSession(by)) return;
  if (bucketId) return requireMayDestroy(by, await getBucket(tx, by.workspaceId, bucketId), 'empty its trash');
  const trashed = (table: 'files' | 'trashed_folders') =>
    tx
      .selectFrom(table)
      .select('bucket_id')
      .where('workspace_id', '=', by.workspaceId)
      .where('trashed_at', 'is not', null)
      .where('bucket_id', '=', sql.ref<string>('buckets.id'));
  const buckets = await tx
    .selectFrom('buckets')
    .selectAll()
    .where('workspace_id', '=', by.workspaceId)
    .where('deleted_at', 'is', null)
    .where(({ or, exists }) => or([exists(trashed('files')), exists(trashed('trashed_folders'))]))
    .execute();
  for (const bucket of buckets) requireMayDestroy(by, bucket, 'empty its trash');
}

/** What is trashed while it runs stays. */
export async function emptyTrash(
  services: Services,
  by: WorkspaceActor,
  bucketId: string | undefined,
  purge: Purge,
): Promise<{ objectsDeleted: number; objectsKept: number }> {
  const { db, clock } = services;
  const bucket = bucketId ? await getBucket(db.read, by.workspaceId, bucketId) : undefined;
  const scope = { workspace_id: by.workspaceId, ...(bucket && { bucket_id: bucket.id }) };
  const now = clock.now();
  const own = db.read
    .selectFrom('files')
    .select('id')
    .where((eb) => eb.and(scope));
  // What was trashed before the clock stepped back is dated in the future, where only its id tells it from later ones.
  const postdated = (await db.report(own.where('trashed_at', '>', now))).map(({ id }) => id);
  await writeLocked(db, by.workspaceId, async (tx) => {
    await requireMayEmpty(tx, by, bucket?.id);
    if (purge.versions)
      await requireMayEraseVersions(tx, by, sql`files.id in ${own.where('trashed_at', 'is not', null)}`);
    await recordAudit(services, tx, by, { action: 'trash.empty', ...(bucket && { asset: bucket }) });
  });
  const folders = await db.read
    .selectFrom('trashed_folders')
    .select('id')
    .where((eb) => eb.and(scope))
    .execute();
  const deleteSome = (some: typeof own) =>
    writeLocked(db, by.workspaceId, async (tx) => {
      await requireMayEmpty(tx, by, bucket?.id);
      const files = await tx
        .deleteFrom('files')
        .where('id', 'in', some.where(isPurgeable(purge)).limit(stepSize))
        .returning(eventColumns)
        .execute();
      await recordDeletions(services, tx, files);
      return files.length;
    });
  let total = 0;
  for (let deleted = stepSize; deleted === stepSize; total += deleted)
    deleted = await deleteSome(own.where('trashed_at', '<=', now));
  while (postdated.length > 0)
    total += await deleteSome(own.where('id', 'in', postdated.splice(0, stepSize)).where('trashed_at', 'is not', null));
  for (let start = 0; start < folders.length; start += stepSize) {
    const ids = folders.slice(start, start + stepSize).map(({ id }) => id);
    const kept = db.read
      .selectFrom('files')
      .select('id')
      .where('trashed_folder_id', '=', sql.ref<string>('trashed_folders.id'));
    await writeLocked(db, by.workspaceId, (tx) =>
      tx
        .deleteFrom('trashed_folders')
        .where('id', 'in', ids)
        .where(({ not, exists }) => not(exists(kept)))
        .execute(),
    );
  }
  const held = own
    .clearSelect()
    .select(db.read.fn.countAll<number>().as('count'))
    .where('trashed_at', 'is not', null)
    .where(isHeldByVersions);
  const [left] = await db.report(held);
  return { objectsDeleted: total, objectsKept: left?.count ?? 0 };
}

export const expireTrash = (services: Services): Chore => ({
  name: 'expire-trash',
  every: hour,
  async run(signal) {
    const { db, clock } = services;
    const cutOff = clock.now() - trashRetention;
    await db.writeInSteps(async (tx) => {
      const expired = await tx
        .deleteFrom('files')
        .where('id', 'in', trashedBy(tx, cutOff).limit(stepSize))
        // Spares a file that PostgreSQL sees restored while it waits for the row.
        .where('trashed_at', '<=', cutOff)
        .returning(eventColumns)
        .execute();
      await recordDeletions(services, tx, expired);
      return expired.length > 0;
    }, signal);
    // A large folder's last files were trashed a while after the folder, and expire with a later run.
    await prune(
      db,
      'trashed_folders',
      sql`trashed_at <= ${cutOff} and id not in (
      select trashed_folder_id from files where trashed_folder_id is not null)`,
      signal,
    );
  },
});
