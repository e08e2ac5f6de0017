import { type Listener, on } from '../../../platform/hooks.js';
import type { Services } from '../../feature.js';
import { collectionExists, collectionFileAdded } from '../../intake/widgets/index.js';
import { revisionsNeeded } from '../../library/files/index.js';
import { appendItem, holdsFile, maxItems, touchCollection } from './manage-items.js';
import { countItems, findCollection } from './queries.js';

export const collectionListeners = (services: Services): Listener[] => [
  on(revisionsNeeded, async (tx, { fileId }) => {
    const pins = await tx
      .selectFrom('collection_items')
      .innerJoin('collections', 'collections.id', 'collection_items.collection_id')
      .select(['pinned_number', 'name'])
      .where('file_id', '=', fileId)
      .execute();
    return pins.flatMap(({ pinned_number: number, name }) =>
      number === null ? [] : [{ number, reason: `it is pinned in the collection "${name}"` }],
    );
  }),

  on(collectionExists, async (tx, { workspaceId, collectionId }) =>
    Boolean(await findCollection(tx, workspaceId, collectionId)),
  ),

  // The upload is approved whatever has become of the collection.
  on(collectionFileAdded, async (tx, { workspaceId, collectionId, fileId }) => {
    if (!(await findCollection(tx, workspaceId, collectionId))) return;
    if ((await holdsFile(tx, collectionId, fileId)) || (await countItems(tx, collectionId)) >= maxItems) return;
    await appendItem(services, tx, { collection_id: collectionId, file_id: fileId, pinned_number: null });
    await touchCollection(services, tx, collectionId);
  }),
];
