import { createHmac } from 'node:crypto';
import { second } from '../../../platform/clock.js';
import { equalInConstantTime } from '../../../platform/crypto/tokens.js';
import { contentHeaderNames } from '../objects/attributes.js';
import { invalidArgument, refuse } from '../protocol/errors.js';
import type { S3Request } from '../protocol/request.js';
import { asHeaderBytes } from '../protocol/uri.js';
import { isoTime } from '../protocol/xml.js';
import { requireSmallSkew } from './parse-signature.js';
import { type Signer, unsignedBody } from './signature.js';

/** The query parameters that version 2 signs. Among them is every one that selects an operation which writes. */
const subresources = new Set([
  ...`accelerate acl analytics cors delete inventory lifecycle location logging metrics notification object-lock
  partNumber policy replication requestPayment restore select select-type tagging torrent uploadId uploads versionId
  versioning versions website`.split(/\s+/),
  ...contentHeaderNames.map((name) => `response-${name}`),
]);

export interface SignatureFieldsV2 {
  accessKeyId: string;
  signature: string;
  /** The `Date` header or a URL's `Expires`, as it is signed. */
  time: string;
}

export const usesVersion2 = (request: S3Request): boolean =>
  request.query.has('AWSAccessKeyId') || request.header('authorization')?.startsWith('AWS ') === true;

function fromQuery({ query }: S3Request, now: number): SignatureFieldsV2 {
  const field = (name: string) =>
    query.get(name) ||
    refuse('AccessDenied', 'Query-string authentication requires the Signature, Expires and AWSAccessKeyId parameters');
  const time = field('Expires');
  if (!/^\d{1,12}$/.test(time)) refuse('AccessDenied', 'Expires must be in seconds since 1970');
  const expiresAt = Number(time) * second;
  if (expiresAt < now)
    refuse('AccessDenied', 'Request has expired', { Expires: isoTime(expiresAt), ServerTime: isoTime(now) });
  return { accessKeyId: field('AWSAccessKeyId'), signature: field('Signature'), time };
}

export function parseSignatureFieldsV2(request: S3Request, now: number): SignatureFieldsV2 {
  const header = request.header('authorization');
  if (!header) return fromQuery(request, now);
  if (request.query.has('AWSAccessKeyId')) invalidArgument('Authorization', '', 'cannot be sent with a presigned URL');
  const [, accessKeyId = '', signature = ''] =
    /^AWS (\S+):(\S+)$/.exec(header) ?? invalidArgument('Authorization', '', 'must have the form AWS key:signature');
  const amzDate = request.header('x-amz-date');
  const date = amzDate ?? request.header('date') ?? '';
  const signedAt = / \d\d:\d\d:\d\d /.test(date) ? Date.parse(date) : -1;
  if (!(signedAt >= 0)) refuse('AccessDenied', 'A signed request needs a valid x-amz-date or Date header');
  requireSmallSkew(signedAt, date, now);
  return { accessKeyId, signature, time: amzDate === undefined ? date : '' };
}

/** Clients differ on whether an endpoint's own path is signed, and on the slash after a bucket's name. */
function signablePaths({ addressing, rawPath, bucketName, key }: S3Request): string[] {
  const paths =
    'bucket' in addressing ? [`/${bucketName}${rawPath}`] : [rawPath, rawPath.slice(addressing.pathPrefix.length)];
  return key === '' ? paths.flatMap((path) => [path.replace(/\/$/, ''), path.replace(/\/?$/, '/')]) : paths;
}

export const signV2 = (secret: string, text: string): string =>
  createHmac('sha1', secret).update(text, 'latin1').digest('base64');

export function verifySignatureV2(request: S3Request, { signature, time }: SignatureFieldsV2, secret: string): Signer {
  const standard = [request.method, request.header('content-md5') ?? '', request.header('content-type') ?? '', time];
  // Those in the query count too, or whoever holds a presigned PUT could add `x-amz-copy-source` to it.
  const amz = [...request.amz.keys()]
    .sort()
    .map((name) => `${name}:${request.incoming.headersDistinct[name]?.join(',') ?? request.amz.get(name)}`);
  const selected = request.queryPairs
    .filter(([name]) => subresources.has(name))
    .sort(([a], [b]) => (a < b ? -1 : Number(a > b)))
    .map(([name, value]) => (value === '' ? name : `${name}=${asHeaderBytes(value)}`));
  const search = selected.length > 0 ? `?${selected.join('&')}` : '';
  const matches = (path: string) =>
    equalInConstantTime(signV2(secret, [...standard, ...amz, path + search].join('\n')), signature);
  return signablePaths(request).some(matches) ? unsignedBody : refuse('SignatureDoesNotMatch');
}
