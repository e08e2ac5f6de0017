import type { BucketOperation } from '../call.js';
import { commonPrefixes, keyEncoderFor, maxPageSize } from '../listing/parameters.js';
import { readObjectsAsVersions, readVersions } from '../listing/read-versions.js';
import { ownerFields } from '../objects/buckets.js';
import { isVersioned, requireVersionId } from '../objects/versions.js';
import { invalidArgument } from '../protocol/errors.js';
import { sendXml } from '../protocol/respond.js';
import { element, elements, isoTime, quoted } from '../protocol/xml.js';

export const listObjectVersions: BucketOperation = async (call, bucket) => {
  const { services, request } = call;
  const parameter = (name: string) => request.query.get(name) ?? '';
  const encode = keyEncoderFor(request);
  const prefix = parameter('prefix');
  const delimiter = parameter('delimiter');
  const after = parameter('key-marker');
  const idMarker = parameter('version-id-marker');
  if (idMarker && !after) invalidArgument('version-id-marker', idMarker, 'needs a key-marker');
  if (idMarker) requireVersionId('version-id-marker', idMarker);
  const MaxKeys = request.count('max-keys', maxPageSize);

  const wanted = { prefix, delimiter, after, limit: Math.min(MaxKeys, maxPageSize) };
  const { versions, prefixes, next } = isVersioned(bucket)
    ? await readVersions(services.db.read, bucket.id, wanted, idMarker)
    : await readObjectsAsVersions(services.db.read, bucket.id, wanted);

  const summary = elements({
    Name: request.bucketName,
    Prefix: encode(prefix),
    KeyMarker: encode(after),
    VersionIdMarker: idMarker,
    NextKeyMarker: next && encode(next.key),
    NextVersionIdMarker: next?.version_id,
    MaxKeys,
    Delimiter: encode(delimiter) || undefined,
    EncodingType: request.query.get('encoding-type'),
    IsTruncated: next !== undefined,
  });
  const owner = element('Owner', ownerFields(call));
  const listed = versions.map(({ key, version_id, isLatest, modified_at, md5, size }) => {
    const entry = { Key: encode(key), VersionId: version_id, IsLatest: isLatest, LastModified: isoTime(modified_at) };
    if (md5 === null) return element('DeleteMarker', elements(entry) + owner);
    return element('Version', elements({ ...entry, ETag: quoted(md5), Size: size, StorageClass: 'STANDARD' }) + owner);
  });
  sendXml(request.response, 'ListVersionsResult', summary + listed.join('') + commonPrefixes(prefixes.map(encode)));
};
