import { ApiError } from '../../../http/errors.js';
import { isBucketName } from '../../../settings/index.js';
import { createBucket as addBucket } from '../../library/buckets/index.js';
import type { Call, ServiceOperation } from '../call.js';
import { aclInHeaders } from '../config/acl.js';
import { changeConfig } from '../config/bucket-config.js';
import { findBucketByName, mayUse, requireEveryBucket } from '../objects/buckets.js';
import { parseXml } from '../payload/parse-xml.js';
import { Payload } from '../payload/payload.js';
import { refuse } from '../protocol/errors.js';
import { sendEmpty } from '../protocol/respond.js';

async function refuseIfTaken(call: Call, BucketName: string): Promise<void> {
  const taken = await findBucketByName(call.services.db.read, BucketName);
  if (taken) refuse(mayUse(call, taken) ? 'BucketAlreadyOwnedByYou' : 'BucketAlreadyExists', undefined, { BucketName });
}

export const createBucket: ServiceOperation = async (call) => {
  const { services, request, by } = call;
  const name = request.bucketName;
  if (!isBucketName(name)) refuse('InvalidBucketName', undefined, { BucketName: name });
  const body = await new Payload(call).read();
  // Whatever location it asks for, there is only one.
  if (body.length > 0) await parseXml(body, 'CreateBucketConfiguration');
  if (call.appKey.bucketId !== null) {
    const own = await findBucketByName(services.db.read, name);
    if (!own || !mayUse(call, own)) requireEveryBucket(call);
  }
  await refuseIfTaken(call, name);
  const isPublic = aclInHeaders(call);
  try {
    const id = await addBucket(services, by, { name, slug: name, settings: { s3_public_acls: true } });
    if (isPublic) await changeConfig(services, by, id, { hasPublicAcl: true });
  } catch (error) {
    if (error instanceof ApiError && error.status === 409) await refuseIfTaken(call, name);
    throw error;
  }
  sendEmpty(request.response, 200, ['Location', `/${name}`]);
};
