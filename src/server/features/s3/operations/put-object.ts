import { requireAllowedSize } from '../../library/files/index.js';
import type { BucketOperation } from '../call.js';
import { receive } from '../objects/receive.js';
import { admitObject, storeObject } from '../objects/store-object.js';
import { Payload } from '../payload/payload.js';
import { sendEmpty } from '../protocol/respond.js';

export const putObject: BucketOperation = async (call, bucket) => {
  const payload = new Payload(call);
  const write = await admitObject(call, bucket);
  requireAllowedSize(bucket, payload.size ?? 0);
  const headers = await storeObject(call, bucket, await receive(call, payload), write);
  sendEmpty(call.request.response, 200, headers);
};
