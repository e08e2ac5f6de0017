import type { Feature, Services } from '../../feature.js';
import { bucketRoutes } from './routes.js';

export { createBucket } from './create-bucket.js';
export { isAdminSession, requireMayDestroy, trashesOnDelete } from './protection.js';
export { putBucketBack } from './put-back.js';
export { bucketSettingsOf, findBucket, getBucket, requireOwn } from './queries.js';
export { deleteBucketRow, hideBuckets } from './remove-bucket.js';
export type { BucketRow, Versioning } from './tables.js';
export { bucketSettingsChanging, storeVersioning, updateBucketSettings } from './update-bucket.js';

export const buckets = (services: Services): Feature => ({ routes: bucketRoutes(services) });
