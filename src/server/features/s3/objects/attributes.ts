import type { S3Tag } from '../../../../contract/s3-buckets.js';
import { KiB } from '../../../platform/sizes.js';
import type { Checksum } from '../payload/checksums.js';
import { invalidArgument, refuse } from '../protocol/errors.js';
import type { S3Request } from '../protocol/request.js';

const metadataPrefix = 'x-amz-meta-';
const maxMetadataBytes = 2 * KiB;
const maxHeaderBytes = 8 * KiB;

/** The standard headers that are stored with an object, and that a `response-` parameter can override. */
export const contentHeaderNames = [
  'content-type',
  'cache-control',
  'content-disposition',
  'content-encoding',
  'content-language',
  'expires',
];

export const redirectHeader = 'x-amz-website-redirect-location';

/** What `revisions.attributes` holds. */
export interface Attributes {
  /** By lower-case name, user metadata included. Each character of a value stands for one byte. */
  headers: Record<string, string>;
  checksum?: Checksum | undefined;
  /** Those that S3 set for this write. The file may have more. */
  tags?: S3Tag[] | undefined;
}

export const parseAttributes = (json: string | null): Attributes =>
  json === null ? { headers: {} } : JSON.parse(json);

/** Values that arrive in a query have not been through Node's check of headers. */
export function requireHeaderValue(name: string, value: string): string {
  return /^[\t\x20-\x7e\x80-\xff]*$/.test(value) ? value : invalidArgument(name, value, 'holds a control character');
}

/** `aws-chunked` describes the transfer, not the object. */
function withoutFraming(encodings: string): string {
  const kept = encodings.split(',').filter((encoding) => encoding.trim().toLowerCase() !== 'aws-chunked');
  return kept.join(',').trim();
}

export function headersToStore(request: S3Request): Record<string, string> {
  const headers: Record<string, string> = {};
  let metadataBytes = 0;
  let otherBytes = 0;
  for (const name of [...contentHeaderNames, redirectHeader]) {
    const sent = request.header(name);
    const value = sent && name === 'content-encoding' ? withoutFraming(sent) : sent;
    if (!value) continue;
    headers[name] = requireHeaderValue(name, value);
    otherBytes += name.length + value.length;
  }
  for (const [name, value] of request.amz) {
    if (!name.startsWith(metadataPrefix)) continue;
    if (!/^[\w!#$%&'*+.^`|~-]+$/.test(name)) invalidArgument(name, value, 'is not a header name');
    headers[name] = requireHeaderValue(name, value);
    metadataBytes += name.length - metadataPrefix.length + value.length;
  }
  if (metadataBytes > maxMetadataBytes) refuse('MetadataTooLarge');
  if (metadataBytes + otherBytes > maxHeaderBytes) refuse('RequestHeaderSectionTooLarge');
  return headers;
}

/** A copy has its source's headers, but for the redirect: that belongs to one key. */
export function headersToCopy(request: S3Request, { headers }: Attributes): Record<string, string> {
  const { [redirectHeader]: _, ...kept } = headers;
  const redirect = request.header(redirectHeader);
  if (!redirect) return kept;
  const copied = { ...kept, [redirectHeader]: requireHeaderValue(redirectHeader, redirect) };
  return Object.entries(copied).flat().join('').length > maxHeaderBytes
    ? refuse('RequestHeaderSectionTooLarge')
    : copied;
}

export const encryptionHeaderIf = (isEncrypted: boolean): string[] =>
  isEncrypted ? ['x-amz-server-side-encryption', 'AES256'] : [];

export const encryptionHeader = ({ wrapped_key }: { wrapped_key: string | null }): string[] =>
  encryptionHeaderIf(wrapped_key !== null);
