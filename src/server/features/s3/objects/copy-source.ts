import { failedCondition } from '../../../http/conditions.js';
import type { BlobRef, ByteRange } from '../../../platform/blobs/index.js';
import { stageUpload } from '../../library/files/index.js';
import type { Call } from '../call.js';
import { type Algorithm, createHasher, digestOf, hashing } from '../payload/checksums.js';
import { invalidArgument, refuse, S3Error } from '../protocol/errors.js';
import { decodePath, splitOnce } from '../protocol/uri.js';
import { openBucket } from './buckets.js';
import { validatorsOf } from './conditions.js';
import { requireObject, requireUninfected, type S3Object } from './find-object.js';
import type { StagedBody } from './receive.js';
import { requireVersionId, versionHeader } from './versions.js';

const conditions = ['if-match', 'if-none-match', 'if-modified-since', 'if-unmodified-since'];

/** The object that `x-amz-copy-source` names, if the key may read it and the copy's conditions hold. */
export async function openCopySource(call: Call): Promise<{ bucketId: string; key: string; object: S3Object }> {
  const { request } = call;
  const named = request.header('x-amz-copy-source') ?? '';
  const [, path = '', versionId] = /^\/?(.*?)(?:\?versionId=(.*))?$/s.exec(named) ?? [];
  if (versionId !== undefined) requireVersionId('x-amz-copy-source', versionId);
  const [bucketName, key] = splitOnce(decodePath(path).replace(/^\//, ''), '/');
  if (bucketName === '' || key === '') invalidArgument('x-amz-copy-source', named, 'must have the form bucket/key');

  const bucket = await openBucket(call, bucketName);
  const found = await requireObject(call, bucket, call.services.db.read, { key, versionId }).catch((error) => {
    // The refusal's headers describe a delete marker, which is not the object of this request.
    if (!(error instanceof S3Error)) throw error;
    return error.s3Code === 'MethodNotAllowed'
      ? refuse('InvalidRequest', 'The source of a copy may not be a delete marker')
      : refuse(error.s3Code, error.message, error.fields);
  });
  const object = requireUninfected(found);
  const headers = Object.fromEntries(conditions.map((name) => [name, request.header(`x-amz-copy-source-${name}`)]));
  if (failedCondition(headers, validatorsOf(object))) refuse('PreconditionFailed');
  return { bucketId: bucket.id, key, object };
}

export const sourceVersionHeader = (source: S3Object): string[] =>
  versionHeader(source.version_id, 'x-amz-copy-source-version-id');

export interface Piece {
  blob: BlobRef;
  range?: ByteRange | undefined;
}

/** Stages stored bytes anew, one piece after another, with a checksum of them all if one is wanted. */
export async function stageCopy(
  { services, workspace }: Call,
  pieces: Piece[],
  algorithm: Algorithm | undefined,
): Promise<StagedBody> {
  async function* bytes(): AsyncIterable<Buffer> {
    for (const { blob, range } of pieces) yield* services.blobs.stream(blob, range);
  }
  const size = pieces.reduce((sum, { blob, range }) => sum + (range ? range.end + 1 - range.start : blob.size), 0);
  const hasher = algorithm && (await createHasher(algorithm));
  const blob = await stageUpload(services, workspace.id, hashing(bytes(), hasher), { size });
  return { blob, checksum: algorithm && hasher && { algorithm, value: await digestOf(hasher) } };
}
