import type { ServerResponse } from 'node:http';
import { requestIdOf } from '../../http/request-id.js';
import { perServer, type Services } from '../feature.js';
import type { S3Error } from './protocol/errors.js';

/** Finished requests, by their operation and error code with a space between. A success has no code. */
export const s3RequestCounts = perServer(() => new Map<string, number>());

export interface FinishedS3Request {
  operation: string;
  bucket: string | undefined;
  response: ServerResponse;
  refusal: S3Error | undefined;
}

/** Sync tools ask these questions for every file, and the refusal is the answer that they expect. */
const routine = new Set(['NoSuchKey', 'BucketAlreadyOwnedByYou']);

export function observeRequest(services: Services, { operation, bucket, response, refusal }: FinishedS3Request): void {
  const counts = s3RequestCounts(services);
  const labels = `${operation} ${refusal?.s3Code ?? ''}`;
  counts.set(labels, (counts.get(labels) ?? 0) + 1);
  if (!refusal) return;
  const { s3Code: code, status, message: cause } = refusal;
  const client = services.clients.subjectOf(response.req);
  const entry = { requestId: requestIdOf(response.req), operation, bucket, status, code, cause, client };
  services.log[routine.has(code) ? 'debug' : 'info'](entry, 'S3 request refused');
}
