import type { Call } from '../call.js';
import { aclInHeaders, honoursAcls } from '../config/acl.js';
import type { S3Bucket } from '../config/bucket-config.js';
import { tagsInHeader } from '../config/tags.js';
import { type Attributes, headersToStore } from './attributes.js';

/** All that a write says about an object, beside its bytes. */
export interface ObjectWrite extends Attributes {
  /** It has the ACL `public-read`. */
  isPublic?: true | undefined;
  /** The revision that it copies, in whole or in part. */
  copyOf?: string | undefined;
}

export const asksPublicRead = (call: Call, bucket: S3Bucket): true | undefined =>
  (honoursAcls(bucket) && aclInHeaders(call)) || undefined;

export const describeWrite = (call: Call, bucket: S3Bucket): ObjectWrite => ({
  headers: headersToStore(call.request),
  tags: tagsInHeader(call.request),
  isPublic: asksPublicRead(call, bucket),
});
