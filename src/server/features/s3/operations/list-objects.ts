import { escapeXml } from '../../../http/xml-error.js';
import type { BucketOperation, Visit } from '../call.js';
import type { S3Bucket } from '../config/bucket-config.js';
import {
  commonPrefixes,
  encodeMinimally,
  fromToken,
  keyEncoderFor,
  maxPageSize,
  toToken,
} from '../listing/parameters.js';
import { readKeys } from '../listing/read-keys.js';
import { walkKeys } from '../listing/walk.js';
import { ownerFields } from '../objects/buckets.js';
import { invalidArgument } from '../protocol/errors.js';
import { sendXml } from '../protocol/respond.js';
import { element, elements, isoTime } from '../protocol/xml.js';

export const listObjects: BucketOperation = (call, bucket) => sendListing(call, bucket, ownerFields(call));

/**
 * Both versions: they differ only in how they name the position. Without `ownerXml` the caller is anonymous, and sees
 * no file that is set to private.
 */
export async function sendListing(
  { services, request }: Visit,
  bucket: S3Bucket,
  ownerXml: string | undefined,
): Promise<void> {
  const { query } = request;
  const version = query.get('list-type') ?? '1';
  if (version !== '1' && version !== '2') invalidArgument('list-type', version, 'must be 2');
  const isV2 = version === '2';
  const encode = keyEncoderFor(request);
  const prefix = query.get('prefix') ?? '';
  const delimiter = query.get('delimiter') ?? '';
  const start = query.get(isV2 ? 'start-after' : 'marker');
  const token = query.get('continuation-token');
  const after = isV2 && token ? fromToken(token) : (start ?? '');
  const MaxKeys = request.count('max-keys', maxPageSize);

  const wanted = { prefix, delimiter, after, limit: Math.min(MaxKeys, maxPageSize) };
  const { rows, prefixes, next } = await walkKeys(wanted, (span) =>
    readKeys(services.db.read, bucket.id, span, ownerXml === undefined),
  );

  const position = isV2
    ? {
        StartAfter: start && encode(start),
        ContinuationToken: token,
        NextContinuationToken: next && toToken(next),
        KeyCount: rows.length + prefixes.length,
      }
    : { Marker: encode(after), NextMarker: next && delimiter ? encode(next) : undefined };
  let xml = elements({
    Name: request.bucketName,
    Prefix: !isV2 && query.has('encoding-type') ? encodeMinimally(prefix) : encode(prefix),
    ...position,
    MaxKeys,
    Delimiter: encode(delimiter) || undefined,
    EncodingType: query.get('encoding-type'),
    IsTruncated: next !== undefined,
  });
  const wantsOwner = !isV2 || query.get('fetch-owner')?.toLowerCase() === 'true';
  const owner = wantsOwner && ownerXml ? element('Owner', ownerXml) : '';
  for (const { key, modified_at, md5, size } of rows) {
    xml += `<Contents><Key>${escapeXml(encode(key))}</Key><LastModified>${isoTime(modified_at)}</LastModified>`;
    xml += `<ETag>&quot;${md5}&quot;</ETag><Size>${size}</Size>${owner}<StorageClass>STANDARD</StorageClass></Contents>`;
  }
  sendXml(request.response, 'ListBucketResult', xml + commonPrefixes(prefixes.map(encode)));
}
