import { ApiError } from '../../http/errors.js';
import { StartupError } from '../../platform/errors.js';
import { firstWorkspace } from '../core/workspaces/index.js';
import type { Services } from '../feature.js';
import { createBucket } from '../library/buckets/index.js';
import { changeConfig } from './config/bucket-config.js';
import { publicReadPolicy } from './config/policy.js';
import { applyKeySettings, systemActor } from './keys/workspace-keys.js';
import { findBucketByName } from './objects/buckets.js';

async function createListedBuckets(services: Services): Promise<void> {
  const { db, settings } = services;
  const workspaceId = await db.write((tx) => firstWorkspace(services, tx));
  const by = systemActor(workspaceId);
  const exists = async (name: string) => {
    const bucket = await findBucketByName(db.read, name);
    if (!bucket || bucket.workspace_id === workspaceId) return bucket !== undefined;
    throw new StartupError(`HOLDFAST_S3_BUCKETS names ${name}, which another workspace holds.`);
  };
  // All names are checked before any bucket is made.
  const missing = [];
  for (const bucket of settings.s3Buckets) if (!(await exists(bucket.name))) missing.push(bucket);
  for (const { name, isPublic } of missing) {
    try {
      const id = await createBucket(services, by, { name, slug: name, settings: { s3_public_acls: true } });
      if (isPublic) await changeConfig(services, by, id, { policy: publicReadPolicy(name) });
    } catch (error) {
      // Another node that starts at the same time may have made it.
      if (!(error instanceof ApiError && error.status === 409 && (await exists(name)))) throw error;
    }
  }
}

/** Gives the store the key pair and the buckets that the settings name. Nodes that serve no S3 need not have those. */
export async function applyS3Settings(services: Services): Promise<void> {
  if (!services.settings.roles.includes('api')) return;
  if (services.settings.s3Buckets.length > 0) await createListedBuckets(services);
  await applyKeySettings(services);
}
