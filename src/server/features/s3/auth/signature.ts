import { createHmac, hash } from 'node:crypto';
import { equalInConstantTime } from '../../../platform/crypto/tokens.js';
import { refuse } from '../protocol/errors.js';
import type { S3Request } from '../protocol/request.js';
import { encodeComponent, encodePath } from '../protocol/uri.js';
import { type SignatureFields, signingAlgorithm } from './parse-signature.js';

/** Latin-1 gives back the bytes that the client sent. */
export const sha256Hex = (text: string): string => hash('sha256', Buffer.from(text, 'latin1'));

/** Signs as the client does, for the chunks that follow a request whose own signature was `seed`. */
export interface Signer {
  seed: string;
  region: string;
  payloadHash: string;
  sign(algorithm: string, subject: string): string;
}

/** For version 2 and forms, whose signature covers no body and names no region. */
export const unsignedBody: Signer = {
  seed: '',
  region: 'us-east-1',
  payloadHash: 'UNSIGNED-PAYLOAD',
  sign: () => refuse('InvalidRequest', 'Signed chunks need a request that is signed with version 4'),
};

export function deriveSigningKey(secret: string, scope: string): Buffer {
  let key = Buffer.from(`AWS4${secret}`);
  for (const part of scope.split('/')) key = createHmac('sha256', key).update(part).digest();
  return key;
}

/** S3 takes these unsigned: the first is covered another way, and a CDN adds the second. */
const mayBeUnsigned = new Set(['x-amz-content-sha256', 'x-amz-cf-id']);

/** Otherwise whoever holds a presigned PUT could add `x-amz-copy-source` to it, and so read any key. */
export function requireSignedHeaders({ incoming }: S3Request, { signedHeaders }: SignatureFields): void {
  const signed = signedHeaders.split(';');
  for (const name in incoming.headers) {
    const mustBeSigned = name === 'host' || (name.startsWith('x-amz-') && !mayBeUnsigned.has(name));
    if (mustBeSigned && !signed.includes(name)) {
      refuse('AccessDenied', `The header ${name} is not signed`, { HeadersNotSigned: name });
    }
  }
}

function canonicalHeader(request: S3Request, name: string): string {
  const joined = request.incoming.headers[name];
  if (typeof joined !== 'string') return '';
  // Node joins repeated headers with a comma and a space; the signature has only the comma.
  const value = joined.includes(', ') ? (request.incoming.headersDistinct[name]?.join(',') ?? joined) : joined;
  return value.replace(/[ \t]+/g, ' ');
}

function canonicalQuery({ queryPairs }: S3Request): string {
  // A space sorts before every encoded character, which orders the fields by name and then by value.
  const fields: string[] = [];
  for (const [name, value] of queryPairs) {
    if (name !== 'X-Amz-Signature') fields.push(`${encodeComponent(name)} ${encodeComponent(value)}`);
  }
  return fields.sort().join('&').replaceAll(' ', '=');
}

export function verifySignature(request: S3Request, claim: SignatureFields, key: Buffer): Signer {
  const { time, scope, signedHeaders, payloadHash, signature, region } = claim;
  const sign = (algorithm: string, subject: string) =>
    createHmac('sha256', key).update(`${algorithm}\n${time}\n${scope}\n${subject}`).digest('hex');
  let headers = '';
  for (const name of signedHeaders.split(';')) headers += `${name}:${canonicalHeader(request, name)}\n`;
  const rest = `${canonicalQuery(request)}\n${headers}\n${signedHeaders}\n${payloadHash}`;
  const matches = (path: string) =>
    equalInConstantTime(sign(signingAlgorithm, sha256Hex(`${request.method}\n${path}\n${rest}`)), signature);

  // Some clients sign the path as they send it rather than in its canonical form.
  const path = encodePath(request.path);
  if (!matches(path) && (path === request.rawPath || !matches(request.rawPath))) refuse('SignatureDoesNotMatch');
  return { seed: signature, region, payloadHash, sign };
}
