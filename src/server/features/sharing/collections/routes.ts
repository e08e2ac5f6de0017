import { collectionOperations as operations } from '../../../../contract/collections.js';
import { type Route, route } from '../../../http/route.js';
import { getWorkspace } from '../../core/workspaces/index.js';
import type { Services } from '../../feature.js';
import { listActiveDays } from './activity.js';
import { createCollection, deleteCollection, updateCollection } from './manage-collections.js';
import { addItem, editItems, orderItems, pinItem, removeItem } from './manage-items.js';
import { toCollection, toItem } from './present.js';
import { getCollection, hiddenReasonOf, listCollections, listItems } from './queries.js';

export function collectionRoutes(services: Services): Route[] {
  const { db } = services;
  return [
    route(operations.listCollections, async ({ caller }) => {
      const workspace = await getWorkspace(db.read, caller.workspaceId);
      const rows = await listCollections(db.read, workspace.id);
      return { items: rows.map((row) => toCollection(services, workspace, row, row.item_count)) };
    }),
    route(operations.createCollection, ({ caller, body }) => createCollection(services, caller, body)),
    route(operations.getCollection, async ({ caller, params }) => {
      const workspace = await getWorkspace(db.read, caller.workspaceId);
      const row = await getCollection(db.read, workspace.id, params.collection_id);
      const items = (await listItems(db.read, row.id)).map((item, position) => ({
        ...toItem(row, item, position),
        hiddenReason: hiddenReasonOf(item),
      }));
      return { ...toCollection(services, workspace, row, items.length), items };
    }),
    route(operations.updateCollection, ({ caller, params, body }) =>
      updateCollection(services, caller, params.collection_id, body),
    ),
    route(operations.deleteCollection, ({ caller, params }) =>
      db.write((tx) => deleteCollection(services, tx, caller, params.collection_id)),
    ),
    route(operations.addCollectionItem, ({ caller, params, body }) =>
      editItems(services, caller, params.collection_id, (edit) => addItem(edit, body.assetId, body.version ?? null)),
    ),
    route(operations.orderCollectionItems, async ({ caller, params, body }) => {
      await editItems(services, caller, params.collection_id, (edit) => orderItems(edit, body.itemIds));
      return { updated: true };
    }),
    route(operations.pinCollectionItem, async ({ caller, params, body: { version = null } }) => {
      await editItems(services, caller, params.collection_id, (edit) => pinItem(edit, params.item_id, version));
      return { updated: true, pinnedVersion: version };
    }),
    route(operations.removeCollectionItem, ({ caller, params }) =>
      editItems(services, caller, params.collection_id, (edit) => removeItem(edit, params.item_id)),
    ),
    route(operations.getCollectionAnalytics, async ({ caller, params }) => {
      const row = await getCollection(db.read, caller.workspaceId, params.collection_id);
      return {
        viewCount: row.view_count,
        downloadCount: row.download_count,
        days: await listActiveDays(db.read, row.id),
      };
    }),
  ];
}
