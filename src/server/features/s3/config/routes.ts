import { s3BucketOperations as operations, type S3BucketView } from '../../../../contract/s3-buckets.js';
import { type Route, route } from '../../../http/route.js';
import type { Services } from '../../feature.js';
import { getBucket, updateBucketSettings } from '../../library/buckets/index.js';
import { listablePrefixes } from '../anonymous/rights.js';
import { listS3Buckets, s3NameOf } from '../objects/buckets.js';
import { keysWithPublicAcl } from '../objects/public-acl.js';
import { honoursAcls } from './acl.js';
import { changeConfig, readConfig } from './bucket-config.js';

const keysShown = 20;

async function describeBucket({ db, settings }: Services, workspaceId: string, id: string): Promise<S3BucketView> {
  const bucket = await getBucket(db.read, workspaceId, id);
  const config = await readConfig(db.read, bucket.id);
  const keys = honoursAcls(bucket) ? await keysWithPublicAcl(db, bucket.id, keysShown + 1) : [];
  const name = s3NameOf(bucket);
  return {
    name,
    url: `${settings.s3Url}/${name}/`,
    publicAccess: {
      read: config.policy?.read ?? [],
      list: listablePrefixes({ ...bucket, config }),
      keysWithAcl: keys.slice(0, keysShown),
      hasMoreKeys: keys.length > keysShown,
    },
    versioning: bucket.versioning === 'Enabled' ? 'enabled' : bucket.versioning === 'Suspended' ? 'suspended' : 'off',
    lifecycle: config.lifecycle?.map(({ hasBarePrefix: _, ...rule }) => rule) ?? [],
    cors: config.cors ?? [],
    tags: config.tags ?? [],
  };
}

async function listOpenBuckets({ db }: Services, workspaceId: string): Promise<string[]> {
  const open: string[] = [];
  for (const bucket of await listS3Buckets(db.read, workspaceId)) {
    const isOpen =
      Boolean(bucket.config.policy?.read.length) ||
      listablePrefixes(bucket).length > 0 ||
      (honoursAcls(bucket) && (await keysWithPublicAcl(db, bucket.id, 1)).length > 0);
    if (isOpen) open.push(bucket.id);
  }
  return open;
}

export const s3BucketRoutes = (services: Services): Route[] => [
  route(operations.getS3Bucket, ({ caller, params }) => describeBucket(services, caller.workspaceId, params.bucket_id)),
  route(operations.listOpenS3Buckets, async ({ caller }) => ({
    bucketIds: await listOpenBuckets(services, caller.workspaceId),
  })),
  route(operations.closeS3Bucket, async ({ caller, params }) => {
    await changeConfig(services, caller, params.bucket_id, { policy: undefined, hasPublicAcl: undefined });
    await updateBucketSettings(services, caller, params.bucket_id, { s3_public_acls: false });
    return { closed: true };
  }),
];
