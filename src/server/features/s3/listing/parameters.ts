import { invalidArgument } from '../protocol/errors.js';
import type { S3Request } from '../protocol/request.js';
import { encodePath } from '../protocol/uri.js';
import { element, elements } from '../protocol/xml.js';

export const maxPageSize = 1000;

/** How the answer writes keys: as they are, or percent-encoded for those that XML cannot carry. */
export function keyEncoderFor({ query }: S3Request): (key: string) => string {
  const type = query.get('encoding-type');
  if (type === undefined) return (key) => key;
  return type === 'url' ? encodePath : invalidArgument('encoding-type', type, 'must be url');
}

/**
 * Of the clients that ask for encoding, some decode the `Prefix` of a version 1 listing and boto does not.
 * Escaping only what a decoder or XML would spoil serves both.
 */
export const encodeMinimally = (prefix: string): string =>
  prefix.replace(/(?![\t\n])[%+\p{Cc}\uFFFE\uFFFF]/gu, encodeURIComponent);

export const commonPrefixes = (prefixes: string[]): string =>
  prefixes.map((Prefix) => element('CommonPrefixes', elements({ Prefix }))).join('');

export const toToken = (position: string): string => Buffer.from(`1${position}`).toString('base64url');

export function fromToken(token: string): string {
  const position = Buffer.from(token, 'base64url').toString().slice(1);
  return toToken(position) === token ? position : invalidArgument('continuation-token', token, 'is not from a listing');
}
