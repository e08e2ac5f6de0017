import { sql } from 'kysely';
import { fail } from '../../../http/errors.js';
import { recordAudit, type WorkspaceActor } from '../../core/events/index.js';
import type { Services } from '../../feature.js';
import type { LockedTx } from '../../locked.js';
import { bucketSettingsOf, getBucket, requireMayDestroy } from '../buckets/index.js';
import { announcePublished } from './announce.js';
import { revisionsNeeded } from './hooks.js';
import { makeCurrent } from './make-current.js';
import { overtake, reinstateWrites, writesAhead } from './pending-writes.js';
import { requireMayEraseVersions } from './protected-versions.js';
import { findFile, findRevision, getFile, getRevision, isClean } from './queries.js';
import { discardFile } from './remove-file.js';
import type { FileRow, RevisionRow } from './tables.js';
import { forgetVersionsOf, logVersions } from './version-log.js';

export interface RevisionName {
  assetId: string;
  number: number;
}

export async function labelRevision(
  services: Services,
  tx: LockedTx,
  by: WorkspaceActor,
  { assetId, number }: RevisionName,
  text: { label?: string | null | undefined; note?: string | null | undefined },
): Promise<RevisionRow> {
  const file = await getFile(tx, by.workspaceId, assetId);
  const revision = await getRevision(tx, file, number);
  const change = { label: text.label?.trim() || null, note: text.note?.trim() || null };
  if (revision.label !== null && change.label === null) {
    const bucket = await getBucket(tx, by.workspaceId, file.bucket_id);
    // Without its label, the revision could be pruned by the next upload.
    if (bucketSettingsOf(bucket).keep_revisions) requireMayDestroy(by, bucket, 'remove a label that keeps a revision');
  }
  await tx.updateTable('revisions').set(change).where('id', '=', revision.id).execute();
  await recordAudit(services, tx, by, { action: 'asset.revision_label', asset: file, metadata: { version: number } });
  return { ...revision, ...change };
}

/** Makes a revision current, ahead of any upload that is still pending. No bytes move. */
export async function promoteRevision(
  services: Services,
  tx: LockedTx,
  by: WorkspaceActor,
  { assetId, number }: RevisionName,
): Promise<RevisionRow> {
  const file = await getFile(tx, by.workspaceId, assetId);
  const revision = await getRevision(tx, file, number);
  if (!isClean(revision.scan_status)) fail(409, 'Only clean revisions can be promoted');
  const ahead = await writesAhead(tx, file);
  const last_number = file.last_number + ahead.length;
  await overtake(tx, ahead, file.id, file.last_number);
  if (ahead.length > 0) await tx.updateTable('files').set({ last_number }).where('id', '=', file.id).execute();
  if (number === file.current_number) return revision;
  const previous = await getRevision(tx, file);
  const now = services.clock.now();
  await makeCurrent(tx, { ...file, last_number }, number, now);
  if (revision.published_at === null) {
    await tx.updateTable('revisions').set({ published_at: now }).where('id', '=', revision.id).execute();
  }
  await logVersions(services, tx, file.bucket_id, [file.key]);
  await announcePublished(
    services,
    tx,
    by,
    { file, revision },
    { action: 'asset.revision_promote', previousRevisionId: previous.id },
  );
  return revision;
}

export async function deleteRevision(
  services: Services,
  tx: LockedTx,
  by: WorkspaceActor,
  name: RevisionName,
  force: boolean,
): Promise<void> {
  const file = await getFile(tx, by.workspaceId, name.assetId);
  requireMayDestroy(by, await getBucket(tx, by.workspaceId, file.bucket_id), 'delete a revision');
  await requireMayEraseVersions(tx, by, sql`files.id = ${file.id} and revisions.number = ${name.number}`);
  await removeRevision(services, tx, by, name, force);
}

async function removeRevision(
  services: Services,
  tx: LockedTx,
  by: WorkspaceActor,
  { assetId, number }: RevisionName,
  force: boolean,
): Promise<void> {
  const file = await getFile(tx, by.workspaceId, assetId);
  const revision = await getRevision(tx, file, number, 'Version not found');
  const isCurrent = number === file.current_number;
  if (isCurrent && !force) fail(400, 'Cannot delete current version without force=true');
  const needs = (await services.hooks.fire(tx, revisionsNeeded, { fileId: file.id })).flat();
  const need = needs.find((entry) => entry.number === number);
  if (need) fail(409, { code: 'revision_in_use', message: `Revision ${number} cannot be deleted: ${need.reason}` });

  const others = tx
    .selectFrom('revisions')
    .select('number')
    .where('file_id', '=', file.id)
    .where('number', '!=', number);
  // A revision that waits for its schedule must not go public this way.
  const published = others.where('published_at', 'is not', null).orderBy('number', 'desc').limit(1);
  const clean = published.where((eb) => eb('scan_status', 'is', null).or('scan_status', '=', 'clean'));
  let current = file.current_number;
  if (isCurrent) {
    if (!(await others.limit(1).executeTakeFirst())) {
      await reinstateWrites(tx, file.id, 0);
      await forgetVersionsOf(tx, revision.id);
      return discardFile(services, tx, by, file);
    }
    const heir =
      (await clean.executeTakeFirst()) ??
      (await published.where('scan_status', '!=', 'infected').executeTakeFirst()) ??
      (await published.executeTakeFirst()) ??
      fail(409, { code: 'revision_in_use', message: 'The other revisions are unpublished; promote one first' });
    current = heir.number;
    await handOver(services, tx, file, current);
  }
  if (isCurrent || number === file.fallback_number) {
    const fallback = await clean.where('number', '!=', current).executeTakeFirst();
    const change = { fallback_number: fallback?.number ?? null };
    await tx.updateTable('files').set(change).where('id', '=', file.id).execute();
  }
  await tx.deleteFrom('revisions').where('id', '=', revision.id).execute();
  if (isCurrent) await logVersions(services, tx, file.bucket_id, [file.key]);
  await recordAudit(services, tx, by, { action: 'asset.version_delete', asset: file, metadata: { version: number } });
}

/** Makes `heir` current in place of a revision that is about to be deleted. */
async function handOver({ clock }: Services, tx: LockedTx, file: FileRow, heir: number): Promise<void> {
  await makeCurrent(tx, file, heir, clock.now());
  await reinstateWrites(tx, file.id, heir);
}

/** Takes back a revision that was never served: the link returns to what it served before. */
export async function withdrawRevision(
  services: Services,
  tx: LockedTx,
  by: WorkspaceActor,
  name: RevisionName,
): Promise<void> {
  const file = await findFile(tx, name.assetId);
  if (!file || !(await findRevision(tx, file.id, name.number))) return;
  const before = file.fallback_number === null ? undefined : await findRevision(tx, file.id, file.fallback_number);
  if (before && file.current_number === name.number) await handOver(services, tx, file, before.number);
  await removeRevision(services, tx, by, name, true);
}
