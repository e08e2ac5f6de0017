import { day, minute } from '../../../platform/clock.js';
import type { Reader } from '../../../platform/db/index.js';
import type { Chore } from '../../../platform/jobs/index.js';
import type { Services } from '../../feature.js';
import type { BucketRow } from '../../library/buckets/index.js';
import type { Call } from '../call.js';
import { ownerFields } from '../objects/buckets.js';
import type { S3Object } from '../objects/find-object.js';
import { canExist } from '../objects/keys.js';
import { refuse } from '../protocol/errors.js';
import { element, elements } from '../protocol/xml.js';
import type { UploadRow } from '../tables.js';

export const uploadTtl = 7 * day;

/** The upload that the request names, open or lately completed. */
export async function getUpload({ services, request }: Call, db: Reader, bucket: BucketRow): Promise<UploadRow> {
  const UploadId = request.query.get('uploadId') ?? '';
  const query = db
    .selectFrom('s3_uploads')
    .selectAll()
    .where('id', '=', UploadId)
    .where('bucket_id', '=', bucket.id)
    .where('key', '=', request.key)
    .where('expires_at', '>', services.clock.now());
  const upload = /^[\w-]+$/.test(UploadId) && canExist(request.key) ? await query.executeTakeFirst() : undefined;
  return upload ?? refuse('NoSuchUpload', undefined, { UploadId });
}

export async function getOpenUpload(call: Call, db: Reader, bucket: BucketRow): Promise<UploadRow> {
  const upload = await getUpload(call, db, bucket);
  return upload.outcome === null ? upload : refuse('NoSuchUpload', undefined, { UploadId: upload.id });
}

/** Clients copy a large object in parts. Whether the result is a true copy is known once it is complete. */
export async function noteCopySource({ db }: Services, upload: UploadRow, source: S3Object): Promise<void> {
  const attributes = JSON.stringify({ ...JSON.parse(upload.attributes), copyOf: source.revision_id ?? undefined });
  await db.write((tx) => tx.updateTable('s3_uploads').set({ attributes }).where('id', '=', upload.id).execute());
}

/** Their parts go with them, which frees the storage. One upload may have thousands, hence the small steps. */
export const expireUploads = ({ db, clock }: Services): Chore => ({
  name: 'expire-s3-uploads',
  every: minute,
  run: (signal) =>
    db.writeInSteps(async (tx) => {
      const expired = tx.selectFrom('s3_uploads').select('id').where('expires_at', '<=', clock.now()).limit(10);
      return (await tx.deleteFrom('s3_uploads').where('id', 'in', expired).executeTakeFirst()).numDeletedRows > 0n;
    }, signal),
});

/** What ListParts and ListMultipartUploads both say of an upload. */
export const uploadFields = (call: Call, upload: UploadRow): string =>
  elements({ UploadId: upload.id }) +
  element('Initiator', elements({ ID: upload.user_id })) +
  element('Owner', ownerFields(call)) +
  elements({
    StorageClass: 'STANDARD',
    ChecksumAlgorithm: upload.checksum_algorithm,
    ChecksumType: upload.checksum_type,
  });
