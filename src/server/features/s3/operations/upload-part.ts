import type { BucketOperation } from '../call.js';
import { maxPartBytes, partNumberOf, sizeOfPart, storePart } from '../multipart/parts.js';
import { getOpenUpload } from '../multipart/uploads.js';
import { encryptionHeader } from '../objects/attributes.js';
import { receive } from '../objects/receive.js';
import { checksumHeader } from '../payload/checksums.js';
import { Payload } from '../payload/payload.js';
import { refuse } from '../protocol/errors.js';
import { sendEmpty } from '../protocol/respond.js';
import { quoted } from '../protocol/xml.js';

export const uploadPart: BucketOperation = async (call, bucket) => {
  const { services, request } = call;
  const number = partNumberOf(call);
  const upload = await getOpenUpload(call, services.db.read, bucket);
  const payload = new Payload(call);
  if (upload.checksum_algorithm) {
    payload.algorithm ??= upload.checksum_algorithm;
    if (payload.algorithm !== upload.checksum_algorithm) {
      refuse('InvalidRequest', `The upload uses ${upload.checksum_algorithm}, but the part has ${payload.algorithm}`);
    }
  }
  const freed = await sizeOfPart(services.db.read, upload.id, number);
  const { blob, checksum } = await receive(call, payload, { largest: maxPartBytes, freed });
  await storePart(call, bucket, { blob, checksum });
  sendEmpty(request.response, 200, ['ETag', quoted(blob.md5), ...checksumHeader(checksum), ...encryptionHeader(blob)]);
};
