import { folderOperations as operations } from '../../../../contract/folders.js';
import { type Route, route } from '../../../http/route.js';
import type { Services } from '../../feature.js';
import { createFolder, deleteFolder, moveFolder } from './folders.js';

export const folderRoutes = (services: Services): Route[] => [
  route(operations.createFolder, async ({ caller, params, query }) => {
    await createFolder(services, caller, params.bucket_id, query.path);
    return { created: true };
  }),
  ...[operations.renameFolder, operations.moveFolder].map((operation) =>
    route(operation, async ({ caller, params, query }) => ({
      renamed: true,
      moved: await moveFolder(services, caller, params.bucket_id, query),
    })),
  ),
  route(operations.deleteFolder, async ({ caller, params, query }) => ({
    deleted: true,
    objectsDeleted: await deleteFolder(services, caller, params.bucket_id, query.path),
  })),
];
