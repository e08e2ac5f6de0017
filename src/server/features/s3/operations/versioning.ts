import { setVersioning } from '../../library/files/index.js';
import type { BucketOperation } from '../call.js';
import { isVersioned } from '../objects/versions.js';
import { Payload } from '../payload/payload.js';
import { notImplemented, refuse } from '../protocol/errors.js';
import { sendEmpty, sendXml } from '../protocol/respond.js';
import { elements } from '../protocol/xml.js';

/** An empty configuration says that versioning was never on. */
export const getBucketVersioning: BucketOperation = ({ request }, bucket) =>
  sendXml(
    request.response,
    'VersioningConfiguration',
    isVersioned(bucket) ? elements({ Status: bucket.versioning }) : '',
  );

export const putBucketVersioning: BucketOperation = async (call, bucket) => {
  const document = (await new Payload(call).readXml('VersioningConfiguration')).allowOnly(
    'Status',
    'MfaDelete',
    'MFADelete',
  );
  if ((document.field('MfaDelete') ?? document.field('MFADelete')) === 'Enabled') notImplemented('MFA delete');
  const status = document.field('Status') ?? refuse('IllegalVersioningConfigurationException');
  if (status !== 'Enabled' && status !== 'Suspended') refuse('MalformedXML', 'Status must be Enabled or Suspended');
  await setVersioning(call.services, call.by, bucket.id, status);
  sendEmpty(call.request.response, 200);
};
