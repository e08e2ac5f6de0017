import { ApiError, fail } from '../../../http/errors.js';
import type { Reader } from '../../../platform/db/index.js';
import {
  type Candidate as Described,
  isTypeMismatch,
  possibleTypes,
  unknownType,
} from '../../../platform/file-types/index.js';
import { MiB } from '../../../platform/sizes.js';
import { type BucketRow, findBucket } from '../../library/buckets/index.js';
import { bucketRulesOf, findFile } from '../../library/files/index.js';
import type { Candidate } from './candidates.js';

/** The bucket of the file to replace, or else the one named. Undefined if both are gone. */
export async function findTargetBucket(
  db: Reader,
  assetId: string | null,
  bucketId: string | null,
): Promise<BucketRow | undefined> {
  const file = assetId ? await findFile(db, assetId) : undefined;
  return findBucket(db, file?.bucket_id ?? bucketId ?? '');
}

export const sizeLimitOf = (bucket: BucketRow | undefined): number =>
  bucket ? Math.floor(bucketRulesOf(bucket).maxBytes) : Number.POSITIVE_INFINITY;

const refusal = (status: number, message: string) => new ApiError(status, { code: 'policy', message });

function sizeRefusal(bucket: BucketRow, size: number): ApiError | undefined {
  const { maxBytes } = bucketRulesOf(bucket);
  if (size <= maxBytes) return undefined;
  return refusal(413, `Files of up to ${maxBytes / MiB} MiB are accepted, and this one is larger.`);
}

function typeRefusal(bucket: BucketRow, file: Described): ApiError | undefined {
  const { takesName, takesType, extensions, prefixes } = bucketRulesOf(bucket);
  const only = (kinds: string[]) => refusal(415, `Only ${kinds.join(', ')} files are accepted.`);
  if (!takesName(file.filename)) return only(extensions.map((extension) => `.${extension}`));
  const types = file.source === 'detected' ? [file.mime] : possibleTypes(file);
  // Where neither the sender nor the name tells the type, the bytes will.
  const isUntold = file.source === 'declared' && types.every((type) => type === unknownType);
  return isUntold || types.some(takesType) ? undefined : only(prefixes.map((prefix) => prefix.replace(/\/$/, '')));
}

/** Refuses what the bucket would refuse at approval, in words that a sender may read. */
export function requireFits(bucket: BucketRow | undefined, size: number, file?: Described, status?: number): void {
  const error = bucket && (sizeRefusal(bucket, size) ?? (file && typeRefusal(bucket, file)));
  if (error) fail(status ?? error.status, error.detail);
}

export type CandidateFile = Pick<Candidate, 'filename' | 'mime' | 'declared_type'> & { size: number };

/** Which of the bucket's rules stands in the way of an approval, if any. */
export function findBucketObstacle(
  bucket: BucketRow,
  { filename, mime, declared_type, size }: CandidateFile,
): string | null {
  const error = sizeRefusal(bucket, size) ?? typeRefusal(bucket, { filename, mime, source: 'detected' });
  if (error) return `The bucket “${bucket.name}” does not take this file. ${error.message}`;
  if (!bucketRulesOf(bucket).blocksMismatch || !isTypeMismatch(declared_type, mime)) return null;
  return `The bucket “${bucket.name}” refuses files that pose as another kind. This was sent as ${declared_type}, but is ${mime}.`;
}
