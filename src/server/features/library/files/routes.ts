import { bucketOperations } from '../../../../contract/buckets.js';
import { fileOperations as operations } from '../../../../contract/files.js';
import { longRoute } from '../../../http/long-json.js';
import { type Route, route } from '../../../http/route.js';
import type { Services } from '../../feature.js';
import { getBucket } from '../buckets/index.js';
import { changeFile } from './change-file.js';
import { deleteBucket } from './delete-bucket.js';
import { listFolder } from './list-folder.js';
import { listWorkspaceFiles } from './list-workspace.js';
import { deleteFileByKey, trashFileById } from './remove-file.js';
import { renameFile } from './rename-file.js';
import { setVisibility } from './set-visibility.js';
import { statFile, statKey } from './stat-file.js';
import { copyFile } from './transfer-file.js';

export const fileRoutes = (services: Services): Route[] => [
  longRoute(operations.listFolder, services.settings.dataDir, async ({ caller, params, query }) =>
    listFolder(services, await getBucket(services.db.read, caller.workspaceId, params.bucket_id), query),
  ),
  route(operations.listWorkspaceFiles, ({ caller, query }) => listWorkspaceFiles(services, caller.workspaceId, query)),
  route(operations.statKey, async ({ caller, params, query }) =>
    statKey(services.db.read, await getBucket(services.db.read, caller.workspaceId, params.bucket_id), query),
  ),
  route(operations.renameFile, async ({ caller, params, query }) => {
    await renameFile(services, caller, params.bucket_id, query);
    return { renamed: true };
  }),
  route(operations.statFile, ({ caller, params, query }) =>
    statFile(services.db.read, caller.workspaceId, params.asset_id, query.v),
  ),
  route(operations.updateFile, ({ caller, params, body }) => changeFile(services, caller, params.asset_id, body)),
  route(operations.copyFile, ({ caller, params, body }) => copyFile(services, caller, params.asset_id, body)),
  route(operations.trashFile, async ({ caller, params }) => {
    await trashFileById(services, caller, params.asset_id);
    return { deleted: true };
  }),
  route(operations.setFileVisibility, async ({ caller, params, query }) => {
    await setVisibility(services, caller, params.bucket_id, query);
    return { updated: true };
  }),
  route(operations.deleteFile, async ({ caller, params, query }) => {
    await deleteFileByKey(services, caller, params.bucket_id, query);
    return { deleted: true };
  }),
  route(bucketOperations.deleteBucket, async ({ caller, params }) => {
    await deleteBucket(services, caller, params.bucket_id);
    return { deleted: true };
  }),
];
