import type { KeyPattern } from '../../../../contract/s3-buckets.js';
import { honoursAcls } from '../config/acl.js';
import type { S3Bucket } from '../config/bucket-config.js';
import { everyKey, matchesAny } from '../config/policy.js';

/** The values of `prefix` with which anyone may list the bucket. */
export const listablePrefixes = (bucket: S3Bucket): KeyPattern[] =>
  bucket.config.hasPublicAcl && honoursAcls(bucket) ? [everyKey] : (bucket.config.policy?.list ?? []);

export const mayList = (bucket: S3Bucket, prefix: string): boolean => matchesAny(listablePrefixes(bucket), prefix);
