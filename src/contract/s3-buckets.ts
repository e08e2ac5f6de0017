import { z } from 'zod';
import { access } from './access.js';
import { bucketErrors } from './buckets.js';
import { flag, id } from './common.js';
import { operation } from './operation.js';

export const s3Tag = z.object({ key: z.string(), value: z.string() });
export type S3Tag = z.output<typeof s3Tag>;

export const corsRule = z.object({
  id: z.string().nullable(),
  origins: z.array(z.string()),
  methods: z.array(z.string()),
  headers: z.array(z.string()),
  exposedHeaders: z.array(z.string()),
  maxAgeSeconds: z.int().nullable(),
});
export type CorsRule = z.output<typeof corsRule>;

export const keyPattern = z.object({
  text: z.string(),
  isPrefix: z.boolean().describe('It stands for everything that begins with the text'),
});
export type KeyPattern = z.output<typeof keyPattern>;

export const lifecycleRule = z.object({
  id: z.string(),
  enabled: z.boolean(),
  prefix: z.string(),
  tags: z.array(s3Tag),
  largerThan: z.int().nullable(),
  smallerThan: z.int().nullable(),
  expireAfterDays: z.int().nullable(),
  expireOn: z.string().nullable().describe('A midnight in UTC, in ISO 8601'),
  removesLoneMarkers: z.boolean().describe('Delete markers go once no version is left under them'),
  noncurrentDays: z.int().nullable(),
  noncurrentKept: z.int().nullable().describe('How many of the newest noncurrent versions stay'),
  abortUploadsAfterDays: z.int().nullable(),
});
export type LifecycleRule = z.output<typeof lifecycleRule>;

export const s3BucketView = z.object({
  name: z.string().describe('What S3 clients call the bucket'),
  url: z.string().describe('Where anonymous callers find it'),
  publicAccess: z.object({
    read: z.array(keyPattern).describe('The keys that the policy lets anyone read'),
    list: z.array(keyPattern).describe('The prefixes that anyone may list'),
    keysWithAcl: z.array(z.string()).describe('The first 20 keys that the ACL `public-read` opens'),
    hasMoreKeys: z.boolean(),
  }),
  versioning: z.enum(['off', 'enabled', 'suspended']),
  lifecycle: z.array(lifecycleRule),
  cors: z.array(corsRule),
  tags: z.array(s3Tag),
});
export type S3BucketView = z.output<typeof s3BucketView>;

export const s3BucketOperations = {
  getS3Bucket: operation({
    method: 'GET',
    path: '/api/assets/{bucket_id}/s3',
    summary: 'Read what S3 clients have set on a bucket',
    access: access.readAssets,
    scope: 'assets:read',
    cost: 'read',
    response: s3BucketView,
    errors: bucketErrors,
  }),
  listOpenS3Buckets: operation({
    method: 'GET',
    path: '/api/s3-public-buckets',
    summary: 'List the buckets in which S3 lets anonymous callers read or list something',
    access: access.readAssets,
    scope: 'assets:read',
    cost: 'read',
    response: z.object({ bucketIds: z.array(id) }),
  }),
  closeS3Bucket: operation({
    method: 'POST',
    path: '/api/assets/{bucket_id}/s3/close',
    summary: 'End all anonymous access to a bucket through S3',
    description: "It removes the policy and the bucket's ACL, and turns `s3_public_acls` off.",
    access: access.writeAssets,
    scope: 'assets:write',
    cost: 'write',
    response: flag('closed'),
    errors: bucketErrors,
  }),
};
