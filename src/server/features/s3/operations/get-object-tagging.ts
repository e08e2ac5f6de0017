import type { BucketOperation } from '../call.js';
import { requireObject } from '../objects/find-object.js';
import { sendXml } from '../protocol/respond.js';

/** Objects have no tags, but the AWS CLI asks for them before it copies a large one. */
export const getObjectTagging: BucketOperation = async (call, bucket) => {
  await requireObject(call, bucket);
  sendXml(call.request.response, 'Tagging', '<TagSet></TagSet>');
};
