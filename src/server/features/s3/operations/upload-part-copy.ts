import type { ByteRange } from '../../../platform/blobs/index.js';
import type { BucketOperation } from '../call.js';
import { maxPartBytes, partNumberOf, sizeOfPart, storePart } from '../multipart/parts.js';
import { getOpenUpload, noteCopySource } from '../multipart/uploads.js';
import { encryptionHeader } from '../objects/attributes.js';
import { openCopySource, sourceVersionHeader, stageCopy } from '../objects/copy-source.js';
import { requireSpace } from '../objects/receive.js';
import { checksumField } from '../payload/checksums.js';
import { invalidArgument, refuse } from '../protocol/errors.js';
import { sendXml, withKeepAlive } from '../protocol/respond.js';
import { elements, isoTime, quoted } from '../protocol/xml.js';
import { followsRenames } from '../renames/steps.js';

const rangeHeader = 'x-amz-copy-source-range';

/** Stricter than `Range`: both ends must be given, and lie within the source. */
function parseRange(text: string | undefined, size: number): ByteRange {
  if (text === undefined) return { start: 0, end: size - 1 };
  const [, first, last] = /^bytes=(\d+)-(\d+)$/.exec(text) ?? [];
  const start = Number(first);
  const end = Number(last);
  if (!(start <= end)) invalidArgument(rangeHeader, text, 'must have the form bytes=first-last');
  return end < size ? { start, end } : refuse('InvalidRange', `The source has only ${size} bytes`);
}

export const uploadPartCopy: BucketOperation = async (call, bucket) => {
  const { services, request } = call;
  const number = partNumberOf(call);
  const upload = await getOpenUpload(call, services.db.read, bucket);
  const { object } = await openCopySource(call);
  const range = parseRange(request.header(rangeHeader), object.size);
  const size = range.end + 1 - range.start;
  if (size > maxPartBytes) refuse('EntityTooLarge', 'A part may have at most 5 GiB');
  requireSpace(call, size, await sizeOfPart(services.db.read, upload.id, number));

  const staging = stageCopy(call, [{ blob: object, range }], upload.checksum_algorithm ?? undefined);
  const { blob, checksum } = await withKeepAlive(request.response, staging);
  await storePart(call, bucket, { blob, checksum });
  if (number === 1 && followsRenames(bucket, request.key)) await noteCopySource(services, upload, object);
  const result = { LastModified: isoTime(services.clock.now()), ETag: quoted(blob.md5), ...checksumField(checksum) };
  sendXml(request.response, 'CopyPartResult', elements(result), [
    ...encryptionHeader(blob),
    ...sourceVersionHeader(object),
  ]);
};
