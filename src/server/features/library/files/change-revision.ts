import { fail } from '../../../http/errors.js';
import type { Tx } from '../../../platform/db/index.js';
import { recordAudit, type WorkspaceActor } from '../../core/events/index.js';
import type { Services } from '../../feature.js';
import type { LockedTx } from '../../locked.js';
import { announcePublished } from './announce.js';
import { revisionsNeeded } from './hooks.js';
import { makeCurrent } from './make-current.js';
import { findFile, findRevision, getFile, getRevision, isClean } from './queries.js';
import { removeFile } from './remove-file.js';
import type { RevisionRow } from './tables.js';

export interface RevisionName {
  assetId: string;
  number: number;
}

export async function labelRevision(
  services: Services,
  tx: Tx,
  by: WorkspaceActor,
  { assetId, number }: RevisionName,
  text: { label?: string | null | undefined; note?: string | null | undefined },
): Promise<RevisionRow> {
  const file = await getFile(tx, by.workspaceId, assetId);
  const revision = await getRevision(tx, file, number);
  const change = { label: text.label?.trim() || null, note: text.note?.trim() || null };
  await tx.updateTable('revisions').set(change).where('id', '=', revision.id).execute();
  await recordAudit(services, tx, by, { action: 'asset.revision_label', asset: file, metadata: { version: number } });
  return { ...revision, ...change };
}

/** Makes a revision current. No bytes move. */
export async function promoteRevision(
  services: Services,
  tx: LockedTx,
  by: WorkspaceActor,
  { assetId, number }: RevisionName,
): Promise<RevisionRow> {
  const file = await getFile(tx, by.workspaceId, assetId);
  const revision = await getRevision(tx, file, number);
  if (!isClean(revision.scan_status)) fail(409, 'Only clean revisions can be promoted');
  if (number === file.current_number) return revision;
  const previous = await getRevision(tx, file);
  const now = services.clock.now();
  await makeCurrent(tx, file, number, now);
  if (revision.published_at === null) {
    await tx.updateTable('revisions').set({ published_at: now }).where('id', '=', revision.id).execute();
  }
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

  if (isCurrent) {
    const others = await tx
      .selectFrom('revisions')
      .select(['number', 'published_at'])
      .where('file_id', '=', file.id)
      .where('number', '!=', number)
      .orderBy('number', 'desc')
      .execute();
    if (others.length === 0) return removeFile(services, tx, by, file);
    // A revision that waits for its schedule must not go public this way.
    const heir = others.find((other) => other.published_at !== null);
    if (!heir)
      fail(409, { code: 'revision_in_use', message: 'The other revisions are unpublished; promote one first' });
    await makeCurrent(tx, file, heir.number, services.clock.now());
  }
  await tx.deleteFrom('revisions').where('id', '=', revision.id).execute();
  await recordAudit(services, tx, by, { action: 'asset.version_delete', asset: file, metadata: { version: number } });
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
  if (before && file.current_number === name.number) await makeCurrent(tx, file, before.number, services.clock.now());
  await deleteRevision(services, tx, by, name, true);
}
