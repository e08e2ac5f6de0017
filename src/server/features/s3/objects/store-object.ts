import { requireAllowedName } from '../../library/files/index.js';
import type { Call } from '../call.js';
import type { S3Bucket } from '../config/bucket-config.js';
import { checksumHeaders } from '../payload/checksums.js';
import { quoted } from '../protocol/xml.js';
import { encryptionHeader } from './attributes.js';
import { commitObject, writtenHeaders } from './commit-object.js';
import { requireWriteConditions } from './conditions.js';
import { isMarkerKey, requireWritableKey } from './keys.js';
import { onlyMarksFolder, putMarker } from './markers.js';
import { describeWrite, type ObjectWrite } from './object-write.js';
import { type StagedBody, withDiscardOnFailure } from './receive.js';

/** Refuses what it can of a PUT or a form before the bytes are read. */
export async function admitObject(call: Call, bucket: S3Bucket): Promise<ObjectWrite> {
  const { services, request } = call;
  requireWritableKey(request.key);
  const write = describeWrite(call, bucket);
  await requireWriteConditions(services.db.read, bucket.id, request);
  if (!isMarkerKey(request.key)) requireAllowedName(bucket, request.key);
  return write;
}

/** Keeps the bytes of a PUT or a form, and resolves with the headers of the answer. */
export async function storeObject(
  call: Call,
  bucket: S3Bucket,
  { blob, checksum }: StagedBody,
  write: ObjectWrite,
): Promise<string[]> {
  const headers = ['ETag', quoted(blob.md5), ...checksumHeaders(checksum)];
  if (await onlyMarksFolder(call, bucket, blob.size)) {
    await call.services.blobs.discard(blob);
    await putMarker(call, bucket, { ...write, checksum });
    return headers;
  }
  const committed = await withDiscardOnFailure(call, blob, () =>
    commitObject(call, bucket, blob, { ...write, checksum }),
  );
  return [...headers, ...encryptionHeader(blob), ...writtenHeaders(bucket, committed)];
}
