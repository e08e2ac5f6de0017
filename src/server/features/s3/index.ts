import type { Feature, Services } from '../feature.js';
import { s3BucketRoutes } from './config/routes.js';
import { revokeKeysOnRemoval } from './keys/manage-keys.js';
import { appKeyRoutes } from './keys/routes.js';
import { expireUploads } from './multipart/uploads.js';
import { s3Mounts } from './serve.js';

export { s3RequestCounts } from './observe.js';

export const s3 = (services: Services): Feature => ({
  routes: [...appKeyRoutes(services), ...s3BucketRoutes(services)],
  mounts: s3Mounts(services),
  listeners: [revokeKeysOnRemoval(services)],
  chores: [expireUploads(services)],
});
