import { day, minute, second } from '../../../platform/clock.js';
import { invalidArgument, notImplemented, refuse, type S3Code } from '../protocol/errors.js';
import type { S3Request } from '../protocol/request.js';
import { splitOnce } from '../protocol/uri.js';
import { isoTime } from '../protocol/xml.js';

export const signingAlgorithm = 'AWS4-HMAC-SHA256';
const allowedSkew = 15 * minute;
const longestLife = 7 * day;
const basicTime = /^(\d{4})(\d\d)(\d\d)T(\d\d)(\d\d)(\d\d)Z$/;
const credentialForm = /^(.+)\/((\d{8})\/([^/]*)\/s3\/aws4_request)$/;

/** What a request says about its own signature. */
export interface SignatureFields {
  accessKeyId: string;
  /** `date/region/s3/aws4_request` */
  scope: string;
  region: string;
  /** As `20260131T235959Z`. */
  time: string;
  signedHeaders: string;
  signature: string;
  payloadHash: string;
}

/** Refuses a request that is unsigned, malformed or out of its time. Whether the signature is right is still open. */
export function parseSignatureFields(request: S3Request, now: number): SignatureFields {
  const header = request.header('authorization');
  const isPresigned = request.query.has('X-Amz-Algorithm') || request.query.has('X-Amz-Signature');
  if (header && isPresigned) invalidArgument('Authorization', '', 'cannot be sent with a presigned URL');
  if (isPresigned) return fromQuery(request, now);
  return header ? fromHeader(request, header, now) : refuse('AccessDenied', 'The request is not signed');
}

export function requireSmallSkew(signedAt: number, RequestTime: string, now: number): void {
  if (Math.abs(signedAt - now) <= allowedSkew) return;
  const fields = { RequestTime, ServerTime: isoTime(now), MaxAllowedSkewMilliseconds: String(allowedSkew) };
  refuse('RequestTimeTooSkewed', undefined, fields);
}

function fromHeader(request: S3Request, header: string, now: number): SignatureFields {
  const [scheme, rest] = splitOnce(header, ' ');
  if (scheme.startsWith('AWS4-ECDSA')) notImplemented('Signature Version 4A');
  if (scheme !== signingAlgorithm) invalidArgument('Authorization', '', `must begin with ${signingAlgorithm}`);
  const parts = new Map(rest.split(',').map((part) => splitOnce(part.trim(), '=')));
  const part = (name: string) =>
    parts.get(name) || refuse('AuthorizationHeaderMalformed', `The Authorization header lacks ${name}`);
  const credential = part('Credential');
  const signedHeaders = part('SignedHeaders');
  const signature = part('Signature');

  const date = request.header('x-amz-date') ?? request.header('date') ?? '';
  const signedAt = basicTime.test(date) ? parseBasicTime(date) : / \d\d:\d\d:\d\d /.test(date) ? Date.parse(date) : -1;
  if (!(signedAt >= 0)) refuse('AccessDenied', 'A signed request needs a valid x-amz-date or Date header');
  const time = basicTime.test(date) ? date : isoTime(signedAt).replace(/[-:]|\.\d+/g, '');
  requireSmallSkew(signedAt, time, now);
  const { accessKeyId, scope, region } = parseCredential(credential, time, 'AuthorizationHeaderMalformed');
  const payloadHash =
    request.header('x-amz-content-sha256') ?? refuse('InvalidRequest', 'The header x-amz-content-sha256 is missing');
  return { accessKeyId, scope, region, time, signedHeaders, signature, payloadHash };
}

function fromQuery({ query }: S3Request, now: number): SignatureFields {
  const malformed = (problem: string) => refuse('AuthorizationQueryParametersError', problem);
  const field = (name: string) => query.get(name) || malformed(`The presigned URL lacks ${name}`);
  if (field('X-Amz-Algorithm') !== signingAlgorithm) malformed(`X-Amz-Algorithm must be ${signingAlgorithm}`);
  const time = field('X-Amz-Date');
  const expires = field('X-Amz-Expires');
  const signedHeaders = field('X-Amz-SignedHeaders');
  const signature = field('X-Amz-Signature');
  const signedAt = parseBasicTime(time);
  if (Number.isNaN(signedAt)) malformed('X-Amz-Date must have the form 20260131T235959Z');
  const life = /^-?\d+$/.test(expires) ? Number(expires) * second : Number.NaN;
  if (!(life <= longestLife)) malformed(`X-Amz-Expires must be from 0 to ${longestLife / second} seconds`);
  const { accessKeyId, scope, region } = parseCredential(
    field('X-Amz-Credential'),
    time,
    'AuthorizationQueryParametersError',
  );

  if (signedAt > now + allowedSkew) refuse('AccessDenied', 'Request is not valid yet');
  if (life < 0 || signedAt + life <= now) {
    const Expires = isoTime(signedAt + Math.max(life, 0));
    refuse('AccessDenied', 'Request has expired', { Expires, ServerTime: isoTime(now) });
  }
  const payloadHash = query.get('X-Amz-Content-Sha256') ?? 'UNSIGNED-PAYLOAD';
  return { accessKeyId, scope, region, time, signedHeaders, signature, payloadHash };
}

function parseBasicTime(text: string): number {
  const at = basicTime.exec(text);
  return at ? Date.parse(`${at[1]}-${at[2]}-${at[3]}T${at[4]}:${at[5]}:${at[6]}Z`) : Number.NaN;
}

export function parseCredential(credential: string, time: string, code: S3Code) {
  const [, accessKeyId = '', scope = '', date = '', region = ''] =
    credentialForm.exec(credential) ??
    refuse(code, 'The credential must have the form KEY/DATE/REGION/s3/aws4_request');
  if (!time.startsWith(date)) refuse(code, "The credential's date is not that of the request");
  return { accessKeyId, scope, region };
}
