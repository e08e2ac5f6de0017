import { fail } from '../../../http/errors.js';
import { insertRow, prepared, type Reader, type Tx } from '../../../platform/db/index.js';
import { writeLocked } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';
import type { Original, Product, Recipe } from './recipe.js';
import type { RenditionId } from './tables.js';

const selectStored = prepared((db, { revision_id, key }: RenditionId) =>
  db
    .selectFrom('renditions')
    .innerJoin('blobs', 'blobs.id', 'renditions.blob_id')
    .select(['blobs.id', 'size', 'sha256', 'wrapped_key', 'mime', 'revision_id', 'key', 'last_used_at'])
    .where('revision_id', '=', revision_id)
    .where('key', '=', key),
);

export type StoredRendition = Awaited<ReturnType<typeof selectStored>>[number];

export const findStored = async (db: Reader, id: RenditionId): Promise<StoredRendition | undefined> =>
  (await selectStored(db, id))[0];

const selectRevision = prepared((db, { revision_id }: { revision_id: string }) =>
  db.selectFrom('revisions').select('id').where('id', '=', revision_id),
);

export async function deleteRendition(tx: Tx, { revision_id, key }: RenditionId): Promise<void> {
  await tx.deleteFrom('renditions').where('revision_id', '=', revision_id).where('key', '=', key).execute();
}

/** Resolves with what is stored afterwards. If another node was quicker that is its copy, so that all serve one ETag. */
export function storeRendition(
  { db, blobs, clock }: Services,
  { revision_id, file_id, workspace_id }: Original,
  { key, kind, makeRoom }: Recipe,
  { blob, mime, parts = {} }: Product,
): Promise<StoredRendition> {
  const id = { revision_id, key };
  return writeLocked(db, workspace_id, async (tx, workspace) => {
    if ((await selectRevision(tx, id)).length === 0) fail(404, 'Revision not found');
    const existing = await findStored(tx, id);
    if (existing) return existing;
    for (const spare of (await makeRoom?.(tx, workspace)) ?? []) await deleteRendition(tx, spare);

    const byte_size = Object.values(parts).reduce((sum, part) => sum + part.blob.size, blob.size);
    const facts = { ...id, mime, last_used_at: clock.now() };
    await blobs.adopt(tx, blob);
    await insertRow(tx, 'renditions', { ...facts, kind, file_id, workspace_id, blob_id: blob.id, byte_size });
    for (const [name, part] of Object.entries(parts)) {
      await blobs.adopt(tx, part.blob);
      await insertRow(tx, 'rendition_parts', { ...id, name, blob_id: part.blob.id, mime: part.mime });
    }
    return { ...facts, id: blob.id, size: blob.size, sha256: blob.sha256, wrapped_key: blob.wrapped_key };
  });
}
