import { folderOperations as operations } from '../../../../contract/folders.js';
import { type Route, route } from '../../../http/route.js';
import type { Services } from '../../feature.js';
import { createFolder, deleteFolder, moveFolder, transferFolder } from './folders.js';

export const folderRoutes = (services: Services): Route[] => [
  route(operations.createFolder, async ({ caller, params, query }) => {
    await createFolder(services, caller, params.bucket_id, query.path);
    return { created: true };
  }),
  ...[operations.renameFolder, operations.moveFolder].map((operation) =>
    route(operation, async ({ caller, params: { bucket_id }, query }) => {
      if ((query.to_bucket_id?.toLowerCase() ?? bucket_id) === bucket_id) {
        return { renamed: true, moved: await moveFolder(services, caller, bucket_id, query) };
      }
      const { files, skipped } = await transferFolder(services, caller, 'move', bucket_id, query);
      return { renamed: true, moved: files, skipped };
    }),
  ),
  route(operations.copyFolder, async ({ caller, params, query }) => {
    const { files, skipped } = await transferFolder(services, caller, 'copy', params.bucket_id, query);
    return { copied: files, skipped };
  }),
  route(operations.deleteFolder, async ({ caller, params, query }) => ({
    deleted: true,
    objectsDeleted: await deleteFolder(services, caller, params.bucket_id, query.path),
  })),
];
