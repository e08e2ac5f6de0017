import { sql } from 'kysely';
import { fail } from '../../../http/errors.js';
import { insertRow, type Tx } from '../../../platform/db/index.js';
import { newId } from '../../../platform/ids.js';
import { recordAudit, type WorkspaceActor } from '../../core/events/index.js';
import { writeLocked } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';
import { findFile, findRevision } from '../../library/files/index.js';
import { countItems, getCollection, getItem, listItems } from './queries.js';

export const maxItems = 5000;
const rowsAtOnce = 500;

/** One change to a collection's items, by a member or a key. */
interface Edit {
  services: Services;
  tx: Tx;
  by: WorkspaceActor;
  collectionId: string;
}

export async function touchCollection({ clock }: Services, tx: Tx, collectionId: string): Promise<void> {
  await tx.updateTable('collections').set({ updated_at: clock.now() }).where('id', '=', collectionId).execute();
}

export function editItems<Result>(
  services: Services,
  by: WorkspaceActor,
  id: string,
  work: (edit: Edit) => Promise<Result>,
) {
  return writeLocked(services.db, by.workspaceId, async (tx) => {
    const { id: collectionId } = await getCollection(tx, by.workspaceId, id);
    await touchCollection(services, tx, collectionId);
    return work({ services, tx, by, collectionId });
  });
}

const audit = (edit: Edit, verb: string, asset: { id: string; name: string }, more = {}) =>
  recordAudit(edit.services, edit.tx, edit.by, {
    action: `collection.item_${verb}`,
    asset,
    metadata: { collectionId: edit.collectionId, ...more },
  });

export async function holdsFile(tx: Tx, collectionId: string, fileId: string): Promise<boolean> {
  const items = tx.selectFrom('collection_items').select('id').where('collection_id', '=', collectionId);
  return (await items.where('file_id', '=', fileId).executeTakeFirst()) !== undefined;
}

/** Resolves with the new item's id. */
export async function appendItem(
  { clock }: Services,
  tx: Tx,
  item: { collection_id: string; file_id: string; pinned_number: number | null },
): Promise<string> {
  const { last } = await tx
    .selectFrom('collection_items')
    .select(({ fn }) => fn.max<number | null>('sort_key').as('last'))
    .where('collection_id', '=', item.collection_id)
    .executeTakeFirstOrThrow();
  const id = newId();
  await insertRow(tx, 'collection_items', { ...item, id, sort_key: (last ?? -1) + 1, created_at: clock.now() });
  return id;
}

async function requireRevision(tx: Tx, fileId: string, version: number | null): Promise<void> {
  if (version === null) return;
  const revision = version > 0 && version < 2 ** 31 && (await findRevision(tx, fileId, version));
  if (!revision) fail(422, `The file has no revision ${version}`);
}

export async function addItem(edit: Edit, assetId: string, pinnedVersion: number | null) {
  const { services, tx, by, collectionId } = edit;
  const file = await findFile(tx, assetId);
  if (file?.workspace_id !== by.workspaceId) fail(422, 'assetId names no file of this workspace');
  await requireRevision(tx, file.id, pinnedVersion);
  if (await holdsFile(tx, collectionId, file.id)) fail(409, 'The file is already in this collection');
  const position = await countItems(tx, collectionId);
  if (position >= maxItems) {
    fail(409, { code: 'collection_full', message: `A collection holds at most ${maxItems} files` });
  }
  const id = await appendItem(services, tx, {
    collection_id: collectionId,
    file_id: file.id,
    pinned_number: pinnedVersion,
  });
  await audit(edit, 'add', file, { pinnedVersion });
  return { id, assetId: file.id, position, pinnedVersion };
}

export async function pinItem(edit: Edit, itemId: string, pinnedVersion: number | null): Promise<void> {
  const { tx, collectionId } = edit;
  const item = await getItem(tx, collectionId, itemId);
  await requireRevision(tx, item.file_id, pinnedVersion);
  await tx.updateTable('collection_items').set({ pinned_number: pinnedVersion }).where('id', '=', item.id).execute();
  await audit(edit, 'update', { id: item.file_id, name: item.name }, { pinnedVersion });
}

export async function removeItem(edit: Edit, itemId: string): Promise<void> {
  const item = await getItem(edit.tx, edit.collectionId, itemId);
  await edit.tx.deleteFrom('collection_items').where('id', '=', item.id).execute();
  await audit(edit, 'remove', { id: item.file_id, name: item.name });
}

export async function orderItems({ tx, collectionId }: Edit, itemIds: string[]): Promise<void> {
  const ids = itemIds.map((id) => id.toLowerCase());
  const named = new Set(ids);
  const items = await listItems(tx, collectionId);
  if (ids.length !== items.length || !items.every(({ id }) => named.has(id))) {
    fail(422, 'itemIds must name every item of the collection exactly once');
  }
  for (let start = 0; start < ids.length; start += rowsAtOnce) {
    const some = ids.slice(start, start + rowsAtOnce);
    const places = some.map((id, index) => sql`when ${id} then ${sql.lit(start + index)}`);
    await tx
      .updateTable('collection_items')
      .set({ sort_key: sql<number>`case id ${sql.join(places, sql` `)} end` })
      .where('id', 'in', some)
      .execute();
  }
}
