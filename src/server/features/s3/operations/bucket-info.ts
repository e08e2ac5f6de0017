import type { BucketOperation, Visit } from '../call.js';
import { sendEmpty, sendXml } from '../protocol/respond.js';

/** Any region is accepted, so a client is told the one that it already uses. */
export const headBucket: BucketOperation = ({ request, signer }) =>
  sendEmpty(request.response, 200, ['x-amz-bucket-region', /^[\w-]+$/.test(signer.region) ? signer.region : 'auto']);

export const sendLocation = ({ request }: Visit): void => sendXml(request.response, 'LocationConstraint', '');
