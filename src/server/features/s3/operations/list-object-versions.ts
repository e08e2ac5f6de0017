import type { BucketOperation } from '../call.js';
import { commonPrefixes, keyEncoderFor, maxPageSize } from '../listing/parameters.js';
import { readKeys } from '../listing/read-keys.js';
import { walkKeys } from '../listing/walk.js';
import { ownerFields } from '../objects/buckets.js';
import { invalidArgument } from '../protocol/errors.js';
import { sendXml } from '../protocol/respond.js';
import { element, elements, isoTime, quoted } from '../protocol/xml.js';

/** As in a bucket that never had versioning: each object is its own only version, `null`. Revisions do not show. */
export const listObjectVersions: BucketOperation = async (call, bucket) => {
  const { services, request } = call;
  const parameter = (name: string) => request.query.get(name) ?? '';
  const encode = keyEncoderFor(request);
  const prefix = parameter('prefix');
  const delimiter = parameter('delimiter');
  const after = parameter('key-marker');
  const idMarker = parameter('version-id-marker');
  if (idMarker && !after) invalidArgument('version-id-marker', idMarker, 'needs a key-marker');
  if (idMarker && idMarker !== 'null') invalidArgument('version-id-marker', idMarker, 'is not a version id');
  const MaxKeys = request.count('max-keys', maxPageSize);

  const wanted = { prefix, delimiter, after, limit: Math.min(MaxKeys, maxPageSize) };
  const { rows, prefixes, next } = await walkKeys(wanted, (span) => readKeys(services.db.read, bucket.id, span));

  const summary = elements({
    Name: request.bucketName,
    Prefix: encode(prefix),
    KeyMarker: encode(after),
    VersionIdMarker: idMarker,
    NextKeyMarker: next && encode(next),
    NextVersionIdMarker: next && 'null',
    MaxKeys,
    Delimiter: encode(delimiter) || undefined,
    EncodingType: request.query.get('encoding-type'),
    IsTruncated: next !== undefined,
  });
  const owner = element('Owner', ownerFields(call));
  const versions = rows.map(({ key, modified_at, md5, size }) => {
    const version = { Key: encode(key), VersionId: 'null', IsLatest: true, LastModified: isoTime(modified_at) };
    return element(
      'Version',
      elements({ ...version, ETag: quoted(md5), Size: size, StorageClass: 'STANDARD' }) + owner,
    );
  });
  sendXml(request.response, 'ListVersionsResult', summary + versions.join('') + commonPrefixes(prefixes.map(encode)));
};
