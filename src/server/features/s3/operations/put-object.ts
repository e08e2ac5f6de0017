import { requireAllowedName, requireAllowedSize } from '../../library/files/index.js';
import type { BucketOperation } from '../call.js';
import { encryptionHeader, headersToStore } from '../objects/attributes.js';
import { commitObject } from '../objects/commit-object.js';
import { requireWriteConditions } from '../objects/conditions.js';
import { isMarkerKey, requireWritableKey } from '../objects/keys.js';
import { onlyMarksFolder, putMarker } from '../objects/markers.js';
import { receive, withDiscardOnFailure } from '../objects/receive.js';
import { checksumHeaders } from '../payload/checksums.js';
import { Payload } from '../payload/payload.js';
import { sendEmpty } from '../protocol/respond.js';
import { quoted } from '../protocol/xml.js';

export const putObject: BucketOperation = async (call, bucket) => {
  const { services, request } = call;
  requireWritableKey(request.key);
  const headers = headersToStore(request);
  const payload = new Payload(call);
  await requireWriteConditions(services.db.read, bucket.id, request);

  if (!isMarkerKey(request.key)) requireAllowedName(bucket, request.key);
  requireAllowedSize(bucket, payload.size ?? 0);
  const { blob, checksum } = await receive(call, payload);
  if (await onlyMarksFolder(call, bucket, blob.size)) {
    await services.blobs.discard(blob);
    await putMarker(call, bucket, { headers, checksum });
    return sendEmpty(request.response, 200, ['ETag', quoted(blob.md5), ...checksumHeaders(checksum)]);
  }
  await withDiscardOnFailure(call, blob, () => commitObject(call, bucket, blob, { headers, checksum }));
  sendEmpty(request.response, 200, ['ETag', quoted(blob.md5), ...checksumHeaders(checksum), ...encryptionHeader(blob)]);
};
