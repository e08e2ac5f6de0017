import { type Algorithm, type Checksum, checksumOf, refuseChecksum, typeOf } from '../payload/checksums.js';
import { checksumInHeader } from '../payload/declared-checksum.js';
import { refuse } from '../protocol/errors.js';
import type { S3Request } from '../protocol/request.js';
import type { UploadRow } from '../tables.js';
import type { ListedPart } from './choose-parts.js';
import type { Part } from './parts.js';

export interface ChecksumPlan {
  /** What to compute over the joined bytes, if anything. */
  algorithm: Algorithm | undefined;
  /** Takes that result, checks it against the request, and gives the checksum to store. */
  settle(computed: Checksum | undefined): Checksum | undefined;
}

/** How the finished object gets its checksum. One made of the parts' checksums is checked before any joining. */
export async function planChecksum(
  request: S3Request,
  upload: UploadRow,
  listed: ListedPart[],
  parts: Part[],
): Promise<ChecksumPlan> {
  const claimed = checksumInHeader(request);
  const algorithm = upload.checksum_algorithm ?? claimed?.algorithm;
  const type = upload.checksum_type ?? (claimed && typeOf(claimed));
  const claimedType = request.header('x-amz-checksum-type');
  if ((claimed && claimed.algorithm !== algorithm) || (claimedType && type && claimedType !== type)) {
    refuse('InvalidRequest', `The upload was created for a ${type} ${algorithm} checksum`);
  }
  const settle = (actual: Checksum | undefined) => {
    // Clients send a composite value with or without the number of parts.
    const accepted = [actual?.value, actual?.value.split('-')[0]];
    return claimed && !accepted.includes(claimed.value) ? refuseChecksum(claimed.algorithm) : actual;
  };
  if (!algorithm || type !== 'COMPOSITE') return { algorithm, settle };

  const digests = parts.map((part) => Buffer.from(part.checksum ?? '', 'base64'));
  const composite = settle({ algorithm, value: `${(await checksumOf(algorithm, digests)).value}-${parts.length}` });
  const bare = listed.find((part) => part.checksums[0]?.algorithm !== algorithm);
  if (bare) refuse('InvalidRequest', `The upload uses ${algorithm}, but part ${bare.number} is listed without it`);
  return { algorithm: undefined, settle: () => composite };
}
