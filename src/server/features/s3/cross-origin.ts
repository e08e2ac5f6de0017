import type { Visit } from './call.js';
import type { S3Bucket } from './config/bucket-config.js';
import { corsHeadersFor, varyByOrigin } from './config/cors.js';
import { refuse } from './protocol/errors.js';
import type { S3Request } from './protocol/request.js';
import { sendEmpty, setCorsHeaders } from './protocol/respond.js';

/** Gives the answer the CORS headers of the bucket's rules, if it has any. False if they shut the request's page out. */
export function applyCorsRules({ incoming, response, method }: S3Request, bucket: S3Bucket | undefined): boolean {
  if (!bucket?.config.cors) return true;
  const headers = corsHeadersFor(bucket.config.cors, method, incoming.headers);
  setCorsHeaders(response, headers ?? varyByOrigin);
  return headers !== undefined;
}

/** Without rules any page may ask: a request gets only what its signature allows, and cookies mean nothing here. */
export function answerPreflight({ request }: Visit, bucket: S3Bucket | undefined): void {
  const { headers } = request.incoming;
  if (!headers.origin || !headers['access-control-request-method']) {
    refuse('BadRequest', 'A preflight needs Origin and Access-Control-Request-Method');
  }
  if (!applyCorsRules(request, bucket)) refuse('AccessForbidden');
  const allowed = {
    'Access-Control-Allow-Methods': 'GET, HEAD, PUT, POST, DELETE',
    'Access-Control-Allow-Headers': headers['access-control-request-headers'] ?? '*',
    'Access-Control-Max-Age': '7200',
  };
  sendEmpty(request.response, 200, bucket?.config.cors ? [] : Object.entries(allowed).flat());
}
