import type { ByteRange } from '../../../platform/blobs/index.js';
import type { Call } from '../call.js';
import type { S3Object } from '../objects/find-object.js';
import { type Checksum, checksumHeader, checksumHeaders, typeOf } from '../payload/checksums.js';
import { refuse } from '../protocol/errors.js';
import { checksumOfPart, joinedPartsOf, partNumberOf } from './parts.js';

export interface FoundPart {
  /** Undefined for an empty object. */
  range: ByteRange | undefined;
  headers: string[];
}

/**
 * The bytes that a read's `partNumber` names. Parts count from 1 without gaps, whatever numbers they were uploaded
 * under, and an object that came in one piece is its own only part.
 */
export async function findPart(call: Call, object: S3Object, whole: Checksum | undefined): Promise<FoundPart> {
  const { services, request } = call;
  if (request.header('range')) refuse('InvalidRequest', 'Range cannot be combined with partNumber');
  const number = partNumberOf(call);
  // No range can describe an empty last part.
  const parts = (await joinedPartsOf(services.db.read, object))?.filter(({ size }) => size > 0) ?? [];
  const count = Math.max(parts.length, 1);
  if (number > count) refuse('InvalidPart', `The object's last part is ${count}`, { PartNumber: String(number) });

  const part = parts[number - 1];
  const shown = request.header('x-amz-checksum-mode') === 'ENABLED' ? whole : undefined;
  if (!part) {
    return { range: object.size > 0 ? { start: 0, end: object.size - 1 } : undefined, headers: checksumHeaders(shown) };
  }
  const start = parts.slice(0, number - 1).reduce((sum, { size }) => sum + size, 0);
  const headers = ['x-amz-mp-parts-count', String(count)];
  if (shown?.algorithm === part.checksum_algorithm) {
    headers.push(...checksumHeader(checksumOfPart(part)), 'x-amz-checksum-type', typeOf(shown));
  }
  return { range: { start, end: start + part.size - 1 }, headers };
}
