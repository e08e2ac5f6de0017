import { type BlobProblem, diagnoseBlob, type StoredBlob } from '../../../platform/blobs/index.js';
import { hour } from '../../../platform/clock.js';
import type { Reader, Tx } from '../../../platform/db/index.js';
import { Hook } from '../../../platform/hooks.js';
import { notifyOperator } from '../../alerts/notifications/index.js';
import { raiseLinkChange } from '../../core/link-changes/index.js';
import type { Services } from '../../feature.js';

/** A listener that can make the bytes again deletes the rows that name the blob, and nobody needs to be told. */
export const blobDamaged = new Hook<{ blobId: string }>('blob damaged');

const noticeInterval = hour;

export const namedBlobs = (db: Reader) =>
  db.selectFrom('blobs').select(['id', 'size', 'sha256', 'md5', 'wrapped_key']).where('refs', '>', 0);

/** The revisions whose bytes a blob is. */
export const revisionsOf = (db: Reader, blobId: string) =>
  db
    .selectFrom('revisions')
    .innerJoin('files', 'files.id', 'revisions.file_id')
    .select(['files.workspace_id as workspaceId', 'files.bucket_id as bucketId', 'files.id as assetId'])
    .select(['key', 'number as version'])
    .where('blob_id', '=', blobId);

/** Reads a blob from the store itself, past any cache, and records what is found. */
export async function inspectBlob(services: Services, blob: StoredBlob, signal: AbortSignal): Promise<void> {
  const { keys, store } = services.blobs;
  await recordFinding(services, blob.id, await diagnoseBlob(store.cache?.origin ?? store, keys, blob, signal));
}

/** Remembers a blob's problem, or with none forgets an earlier one. */
export async function recordFinding(
  services: Services,
  blobId: string,
  problem: BlobProblem | undefined,
): Promise<void> {
  const { db, clock, log } = services;
  const known = await db.read.selectFrom('blob_damage').selectAll().where('blob_id', '=', blobId).executeTakeFirst();
  // Bytes that were wrong stay refused while they cannot be read at all.
  if (known?.problem === problem || (known && problem === 'unreadable')) return;
  if (problem) log.error({ blob: blobId, problem }, 'stored bytes cannot be served');
  await db.write(async (tx) => {
    await purgeCopies(tx, blobId);
    if (!problem) return void (await tx.deleteFrom('blob_damage').where('blob_id', '=', blobId).execute());
    await services.hooks.fire(tx, blobDamaged, { blobId });
    if (!(await namedBlobs(tx).where('id', '=', blobId).executeTakeFirst())) return;
    await tx
      .insertInto('blob_damage')
      .values({ blob_id: blobId, problem, found_at: clock.now() })
      .onConflict((conflict) => conflict.column('blob_id').doUpdateSet({ problem }))
      .execute();
    if (!known) await tellOperator(services, tx);
  });
}

/** A CDN may have stored a large blob's wrong bytes before the damage was known. */
async function purgeCopies(tx: Tx, blobId: string): Promise<void> {
  for (const { workspaceId, bucketId, assetId } of await revisionsOf(tx, blobId).execute()) {
    await raiseLinkChange(tx, { source: 'blob_damage', workspaceId, bucketId, fileId: assetId });
  }
}

/** At most once in `noticeInterval`, since a failing disk damages blobs by the thousand. */
async function tellOperator(services: Services, tx: Tx): Promise<void> {
  const now = services.clock.now();
  const { numUpdatedRows } = await tx
    .updateTable('scrub')
    .set({ notified_at: now })
    .where('notified_at', '<=', now - noticeInterval)
    .executeTakeFirst();
  if (numUpdatedRows === 0n) return;
  await notifyOperator(services, tx, {
    kind: 'storage.damaged',
    title: 'Stored files are damaged',
    body: 'Some files are missing from the store or no longer match their hashes, so they are not served. Check the disk, then run `holdfast verify --repair` with a backup.',
    path: '/settings/admin',
  });
}
