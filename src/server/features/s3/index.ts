import type { Feature, Services } from '../feature.js';
import { applyS3Settings } from './apply-settings.js';
import { s3BucketRoutes } from './config/routes.js';
import { revokeKeysOnRemoval } from './keys/manage-keys.js';
import { appKeyRoutes } from './keys/routes.js';
import { runLifecycleRules } from './lifecycle/run-rules.js';
import { expireUploads } from './multipart/uploads.js';
import { expireRenames } from './renames/steps.js';
import { s3Mounts } from './serve.js';

export { createWorkspaceKey } from './keys/workspace-keys.js';
export { type Attributes, contentHeaderNames, redirectHeader } from './objects/attributes.js';
export { fileKeyOf } from './objects/keys.js';
export { s3RequestCounts } from './observe.js';
export {
  algorithms,
  type Checksum,
  createHasher,
  digestOf,
  type Hasher,
  hashing,
  headerFor,
} from './payload/checksums.js';
export { encodePath } from './protocol/uri.js';

export const s3 = (services: Services): Feature => ({
  routes: [...appKeyRoutes(services), ...s3BucketRoutes(services)],
  start: () => applyS3Settings(services),
  mounts: s3Mounts(services),
  listeners: [revokeKeysOnRemoval(services)],
  chores: [runLifecycleRules(services), expireUploads(services), expireRenames(services)],
});
