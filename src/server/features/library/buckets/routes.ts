import { bucketOperations as operations } from '../../../../contract/buckets.js';
import { type Route, route } from '../../../http/route.js';
import type { Services } from '../../feature.js';
import { createBucket } from './create-bucket.js';
import { bucketSettingsOf, getBucket, listBuckets, toBucketSummary } from './queries.js';
import { setSlug } from './set-slug.js';
import { setBucketPrivacy, updateBucketSettings } from './update-bucket.js';

export const bucketRoutes = (services: Services): Route[] => [
  route(operations.listBuckets, async ({ caller, query }) => {
    const items = await listBuckets(services.db.read, caller.workspaceId, query);
    return { items, nextCursor: items.at(-1)?.createdAt ?? null };
  }),
  route(operations.createBucket, async ({ caller, body }) => ({ id: await createBucket(services, caller, body) })),
  route(operations.getBucket, async ({ caller, params }) => {
    const bucket = await getBucket(services.db.read, caller.workspaceId, params.bucket_id, 'Asset not found');
    return { ...toBucketSummary(bucket), settings: bucket.settings === null ? null : bucketSettingsOf(bucket) };
  }),
  route(operations.setBucketPrivacy, async ({ caller, params, query: { is_private } }) => ({
    id: await setBucketPrivacy(services, caller, params.bucket_id, is_private),
    is_private,
  })),
  route(operations.setBucketSlug, async ({ caller, params, body: { slug } }) => ({
    id: await setSlug(services, caller, params.bucket_id, slug),
    slug,
  })),
  route(operations.updateBucketSettings, async ({ caller, params, body }) => ({
    updated: true,
    settings: await updateBucketSettings(services, caller, params.bucket_id, body),
  })),
];
