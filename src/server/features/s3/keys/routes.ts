import { s3KeyOperations as operations, type S3Connection } from '../../../../contract/s3-keys.js';
import { type Route, route } from '../../../http/route.js';
import type { Services } from '../../feature.js';
import { createAppKey, listAppKeys, revokeAppKey } from './manage-keys.js';

export function appKeyRoutes(services: Services): Route[] {
  const connection: S3Connection = {
    endpoint: `${services.settings.baseUrl}/s3`,
    region: 'auto',
    forcePathStyle: true,
  };
  return [
    route(operations.createS3Key, async ({ caller, body }) => ({
      ...(await createAppKey(services, caller, body)),
      ...connection,
    })),
    route(operations.listS3Keys, async ({ caller, query }) => ({
      items: await listAppKeys(services.db.read, caller, query),
      ...connection,
    })),
    route(operations.revokeS3Key, async ({ caller, params }) => {
      await revokeAppKey(services, caller, params.key_id);
      return { revoked: true };
    }),
  ];
}
