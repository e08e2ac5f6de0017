import { sql } from 'kysely';
import { fail } from '../../../http/errors.js';
import type { StoredBlob } from '../../../platform/blobs/index.js';
import { second } from '../../../platform/clock.js';
import { insertRow, type Reader } from '../../../platform/db/index.js';
import { recordAudit, type WorkspaceActor } from '../../core/events/index.js';
import { requireStorage } from '../../core/plans/index.js';
import { lockWorkspace } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';
import type { LockedTx } from '../../locked.js';
import { getBucket } from '../buckets/index.js';
import { revisionCommitted } from './hooks.js';
import { isKeyTaken, placeFile } from './place-file.js';
import { findFile } from './queries.js';
import type { FileRow, RevisionRow } from './tables.js';

export interface BackedUpFile {
  /** Its row in a backup. */
  saved: FileRow;
  /** Rows of the backup, each with the blob that was staged from its bytes. */
  revisions: { revision: RevisionRow; blob: StoredBlob }[];
  /** What comes back is as public as it was in the backup. */
  reopen: boolean;
  /** How far the numbers of a file that is gone move on, since it may have had revisions that the backup lacks. */
  skip: number;
}

/** The file as it is now, if it still exists, and the revisions that it lacks. Refuses one that cannot come back. */
export async function findMissing(
  db: Reader,
  saved: FileRow,
  revisions: RevisionRow[],
): Promise<{ file: FileRow | undefined; missing: RevisionRow[] }> {
  const file = await findFile(db, saved.id);
  if (file) {
    const present = await db.selectFrom('revisions').select('number').where('file_id', '=', file.id).execute();
    const numbers = new Set(present.map(({ number }) => number));
    return { file, missing: revisions.filter(({ number }) => !numbers.has(number)) };
  }
  const hidden = await db.selectFrom('files').select('trashed_at').where('id', '=', saved.id).executeTakeFirst();
  if (hidden?.trashed_at === null) fail(409, 'its bucket is being deleted; try again in a minute');
  if (hidden) fail(409, 'it is in the trash; restore it from there');
  if (await isKeyTaken(db, saved.bucket_id, saved.key)) fail(409, 'another file has its key; move that one away first');
  return { file, missing: revisions };
}

/**
 * Puts a file back from a backup, under its old id and with its old revision numbers. A file that still exists only
 * gains the revisions that it has lost, and goes on serving its current one.
 */
export async function putFileBack(
  services: Services,
  tx: LockedTx,
  by: WorkspaceActor,
  { saved, revisions, reopen, skip }: BackedUpFile,
): Promise<{ file: FileRow; wasGone: boolean; added: number }> {
  const { file: existing, missing } = await findMissing(
    tx,
    saved,
    revisions.map(({ revision }) => revision),
  );
  const added = revisions.filter(({ revision }) => missing.includes(revision));
  const numbers = missing.map(({ number }) => number);
  const { workspace } = await lockWorkspace(tx, by.workspaceId);
  requireStorage(
    services,
    workspace,
    missing.reduce((sum, { byte_size }) => sum + byte_size, 0),
  );

  let file = existing ?? (await insertHidden(services, tx, saved, numbers, { reopen, skip }));
  // Someone deleted these from a file that is still served, so their pinned URLs stay closed until one is promoted.
  const withheld = existing && !reopen && { published_at: null };
  const rows: RevisionRow[] = [];
  for (const { revision, blob } of added) {
    const row = { ...revision, blob_id: blob.id, ...withheld };
    await services.blobs.adopt(tx, blob);
    await insertRow(tx, 'revisions', row);
    rows.push(row);
  }
  if (!existing) file = await placeFile(services, tx, file, file.key);
  // After a whole restore of an older snapshot, the file may know nothing of these numbers.
  const last_number = Math.max(file.last_number, saved.last_number);
  await tx.updateTable('files').set({ last_number }).where('id', '=', file.id).execute();

  const bucket = await getBucket(tx, by.workspaceId, file.bucket_id);
  for (const revision of rows) await services.hooks.fire(tx, revisionCommitted, { bucket, file, revision });
  const metadata = { bucketId: bucket.id, key: file.key, versions: numbers };
  await recordAudit(services, tx, by, { action: 'asset.backup_restore', asset: file, metadata });
  return { file, wasGone: !existing, added: rows.length };
}

/** The row begins in the trash, so that it takes its key as any restored file does. */
async function insertHidden(
  { clock }: Services,
  tx: LockedTx,
  saved: FileRow,
  numbers: number[],
  { reopen, skip }: Pick<BackedUpFile, 'reopen' | 'skip'>,
): Promise<FileRow> {
  if (!numbers.includes(saved.current_number)) fail(409, 'the backup has no good copy of its current revision');
  const now = clock.now();
  const file: FileRow = {
    ...saved,
    visibility: reopen && saved.trashed_at === null ? saved.visibility : 'private',
    fallback_number: numbers.find((number) => number === saved.fallback_number) ?? null,
    last_number: Math.max(saved.last_number + skip, await highestAudited(tx, saved)),
    // Clients may hold a later revision, which must not pass for this one by its date.
    updated_at: Math.max(now, saved.updated_at),
    validator_at: Math.max(now, saved.validator_at + second),
    trashed_at: now,
    trashed_folder_id: null,
    is_revivable: 0,
  };
  await insertRow(tx, 'files', file);
  return file;
}

/** The highest revision number in a file's latest activity, which outlives the file. A busy one outruns `skip`. */
async function highestAudited(db: Reader, { id, workspace_id }: FileRow): Promise<number> {
  const entries = await db
    .selectFrom('audit_entries')
    .select('metadata')
    .where('workspace_id', '=', workspace_id)
    .where(sql`coalesce(file_id, asset_id)`, '=', id)
    .orderBy('id', 'desc')
    .limit(1000)
    .execute();
  return Math.max(0, ...entries.map(({ metadata }) => Number(JSON.parse(metadata).version) || 0));
}
