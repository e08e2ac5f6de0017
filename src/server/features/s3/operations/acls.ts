import type { BucketOperation } from '../call.js';
import { ownerFields } from '../objects/buckets.js';
import { requireObject } from '../objects/find-object.js';
import { Payload } from '../payload/payload.js';
import { sendEmpty, sendXml } from '../protocol/respond.js';
import { element, elements } from '../protocol/xml.js';

const granteeType = 'xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:type="CanonicalUser"';

/** Access follows roles and visibility, so every ACL reads as private and none can be changed. */
export const getBucketAcl: BucketOperation = (call) => {
  const owner = ownerFields(call);
  const grant = element(
    'Grant',
    `<Grantee ${granteeType}>${owner}</Grantee>${elements({ Permission: 'FULL_CONTROL' })}`,
  );
  sendXml(call.request.response, 'AccessControlPolicy', element('Owner', owner) + element('AccessControlList', grant));
};

export const getObjectAcl: BucketOperation = async (call, bucket) => {
  await requireObject(call, bucket);
  await getBucketAcl(call, bucket);
};

export const putBucketAcl: BucketOperation = async (call) => {
  await new Payload(call).read();
  sendEmpty(call.request.response, 200);
};

export const putObjectAcl: BucketOperation = async (call, bucket) => {
  await requireObject(call, bucket);
  await putBucketAcl(call, bucket);
};
