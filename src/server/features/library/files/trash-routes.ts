import { trashOperations as operations } from '../../../../contract/trash.js';
import { type Route, route } from '../../../http/route.js';
import type { Services } from '../../feature.js';
import { deleteFromTrash, emptyTrash, listTrash, restoreFile } from './trash.js';
import { deleteTrashedFolder, listTrashedFolders, restoreFolder } from './trashed-folders.js';

export const trashRoutes = (services: Services): Route[] => [
  route(operations.listTrash, ({ caller, query }) => listTrash(services, caller.workspaceId, query)),
  route(operations.restoreFile, async ({ caller, params, query }) => {
    const file = await restoreFile(services, caller, params.asset_id, query.to_key);
    return { restored: true, assetId: file.id, bucketId: file.bucket_id, key: file.key };
  }),
  route(operations.deleteFromTrash, async ({ caller, params, query }) => {
    await deleteFromTrash(services, caller, params.asset_id, query);
    return { deleted: true };
  }),
  route(operations.listTrashedFolders, ({ caller, query }) => listTrashedFolders(services, caller.workspaceId, query)),
  route(operations.restoreFolder, async ({ caller, params, query }) => ({
    restored: true,
    ...(await restoreFolder(services, caller, params.folder_id, query.to_path)),
  })),
  route(operations.deleteTrashedFolder, async ({ caller, params, query }) => ({
    deleted: true,
    objectsDeleted: await deleteTrashedFolder(services, caller, params.folder_id, query),
  })),
  route(operations.emptyTrash, async ({ caller, query }) => ({
    deleted: true,
    ...(await emptyTrash(services, caller, query.bucket_id, query)),
  })),
];
