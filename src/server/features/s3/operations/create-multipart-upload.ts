import { insertRow } from '../../../platform/db/index.js';
import { newId } from '../../../platform/ids.js';
import { writeLocked } from '../../core/workspaces/index.js';
import { getBucket } from '../../library/buckets/index.js';
import { requireAllowedName } from '../../library/files/index.js';
import type { BucketOperation } from '../call.js';
import { uploadTtl } from '../multipart/uploads.js';
import { encryptionHeaderIf } from '../objects/attributes.js';
import { fileKeyOf, requireWritableKey } from '../objects/keys.js';
import { describeWrite } from '../objects/object-write.js';
import { type Algorithm, type ChecksumType, parseAlgorithm } from '../payload/checksums.js';
import { refuse } from '../protocol/errors.js';
import type { S3Request } from '../protocol/request.js';
import { sendXml } from '../protocol/respond.js';
import { elements } from '../protocol/xml.js';

/** The default comes first. */
const typesFor: Record<Algorithm, ChecksumType[]> = {
  CRC32: ['COMPOSITE', 'FULL_OBJECT'],
  CRC32C: ['COMPOSITE', 'FULL_OBJECT'],
  CRC64NVME: ['FULL_OBJECT'],
  SHA1: ['COMPOSITE'],
  SHA256: ['COMPOSITE'],
};

function checksumSettings(request: S3Request): { algorithm: Algorithm; type: ChecksumType } | undefined {
  const name = request.header('x-amz-checksum-algorithm');
  const wanted = request.header('x-amz-checksum-type');
  if (!name) return wanted ? refuse('InvalidRequest', 'x-amz-checksum-type needs x-amz-checksum-algorithm') : undefined;
  const algorithm = parseAlgorithm(name);
  const allowed = typesFor[algorithm];
  const type = allowed.find((each) => !wanted || each === wanted);
  return {
    algorithm,
    type: type ?? refuse('InvalidRequest', `The type of ${algorithm} must be ${allowed.join(' or ')}`),
  };
}

export const createMultipartUpload: BucketOperation = async (call, bucket) => {
  const { services, request, workspace, by, appKey } = call;
  const { key } = request;
  requireWritableKey(key);
  requireAllowedName(bucket, fileKeyOf(key));
  const attributes = describeWrite(call, bucket);
  const checksum = checksumSettings(request);
  const id = newId();
  const now = services.clock.now();
  await writeLocked(services.db, by.workspaceId, async (tx) => {
    await getBucket(tx, by.workspaceId, bucket.id);
    await insertRow(tx, 's3_uploads', {
      id,
      bucket_id: bucket.id,
      user_id: by.userId ?? appKey.id,
      key,
      attributes: JSON.stringify(attributes),
      checksum_algorithm: checksum?.algorithm ?? null,
      checksum_type: checksum?.type ?? null,
      created_at: now,
      expires_at: now + uploadTtl,
    });
  });
  const result = elements({ Bucket: request.bucketName, Key: key, UploadId: id });
  const headers = encryptionHeaderIf(workspace.encryption_enabled === 1);
  if (checksum) headers.push('x-amz-checksum-algorithm', checksum.algorithm, 'x-amz-checksum-type', checksum.type);
  sendXml(request.response, 'InitiateMultipartUploadResult', result, headers);
};
