import type { BucketOperation } from '../call.js';
import { maxPageSize } from '../listing/parameters.js';
import { checksumOfPart, selectParts } from '../multipart/parts.js';
import { getOpenUpload, uploadFields } from '../multipart/uploads.js';
import { checksumField } from '../payload/checksums.js';
import { sendXml } from '../protocol/respond.js';
import { element, elements, isoTime, quoted } from '../protocol/xml.js';

export const listParts: BucketOperation = async (call, bucket) => {
  const { services, request } = call;
  const MaxParts = Math.min(request.count('max-parts', maxPageSize), maxPageSize);
  const PartNumberMarker = request.count('part-number-marker', 0);
  const upload = await getOpenUpload(call, services.db.read, bucket);
  const found = await selectParts(services.db.read, upload.id)
    .where('number', '>', PartNumberMarker)
    .limit(MaxParts + 1)
    .execute();
  const page = found.slice(0, MaxParts);
  const summary = elements({
    Bucket: request.bucketName,
    Key: upload.key,
    PartNumberMarker,
    NextPartNumberMarker: page.at(-1)?.number ?? 0,
    MaxParts,
    IsTruncated: MaxParts > 0 && found.length > MaxParts,
  });
  const parts = page.map((part) => {
    const fields = { PartNumber: part.number, LastModified: isoTime(part.created_at), ETag: quoted(part.md5) };
    return element('Part', elements({ ...fields, Size: part.size, ...checksumField(checksumOfPart(part)) }));
  });
  sendXml(request.response, 'ListPartsResult', summary + uploadFields(call, upload) + parts.join(''));
};
