import { deliveryGate } from '../../core/access/index.js';
import type { Visit } from '../call.js';
import type { S3Bucket } from '../config/bucket-config.js';
import { requireBucket } from '../objects/buckets.js';
import { sendLocation } from '../operations/bucket-info.js';
import { sendListing } from '../operations/list-objects.js';
import { refuse } from '../protocol/errors.js';
import { sendEmpty } from '../protocol/respond.js';
import { readObjectAnonymously } from './read-object.js';
import { mayList } from './rights.js';

async function admit({ services, request }: Visit, bucket: S3Bucket, isAllowed: boolean | undefined): Promise<void> {
  if (!isAllowed) refuse('AccessDenied');
  const refusal = await deliveryGate(services).checkVisitor(request.incoming, bucket.workspace_id);
  if (refusal) throw refusal;
}

/** The few operations that need no signature where a policy or an ACL allows them. Every other is refused. */
export async function serveAnonymously(visit: Visit, operation: string | undefined): Promise<void> {
  const { request } = visit;
  // The base origin is the dashboard's, and must never become a place from which strangers load users' files.
  if (!request.isOnS3Origin || request.bucketName === '') refuse('AccessDenied', 'The request is not signed');
  const bucket = await requireBucket(visit, request.bucketName);
  if (request.query.has('versionId') || request.query.has('partNumber')) refuse('AccessDenied');
  switch (operation) {
    case 'GetObject':
    case 'HeadObject':
      return readObjectAnonymously(visit, bucket);
    case 'ListObjects':
      await admit(visit, bucket, mayList(bucket, request.query.get('prefix') ?? ''));
      return sendListing(visit, bucket, undefined);
    case 'HeadBucket':
      await admit(visit, bucket, mayList(bucket, ''));
      return sendEmpty(request.response, 200);
    case 'GetBucketLocation':
      await admit(visit, bucket, bucket.config.policy?.mayLocate);
      return sendLocation(visit);
    default:
      refuse('AccessDenied');
  }
}
