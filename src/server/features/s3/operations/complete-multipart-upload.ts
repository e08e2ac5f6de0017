import { day } from '../../../platform/clock.js';
import { insertRow } from '../../../platform/db/index.js';
import { writeLocked } from '../../core/workspaces/index.js';
import { dropOtherAttempts } from '../../library/files/index.js';
import { sha256Hex } from '../auth/signature.js';
import type { BucketOperation, Call } from '../call.js';
import type { S3Bucket } from '../config/bucket-config.js';
import { chooseParts, type ListedPart, parsePartList } from '../multipart/choose-parts.js';
import { planChecksum } from '../multipart/object-checksum.js';
import { selectParts } from '../multipart/parts.js';
import { getOpenUpload, getUpload } from '../multipart/uploads.js';
import { encryptionHeaderIf, parseAttributes } from '../objects/attributes.js';
import { objectUrl } from '../objects/buckets.js';
import { inOrder, prepareObject, writtenHeaders } from '../objects/commit-object.js';
import { requireWriteConditions } from '../objects/conditions.js';
import { stageCopy } from '../objects/copy-source.js';
import { requireSpace, withDiscardOnFailure } from '../objects/receive.js';
import { type Checksum, checksumFields } from '../payload/checksums.js';
import { Payload } from '../payload/payload.js';
import { refuse } from '../protocol/errors.js';
import { sendXml, withKeepAlive } from '../protocol/respond.js';
import { elements, quoted } from '../protocol/xml.js';
import type { JoinedPart } from '../tables.js';

/** How long a client that missed the answer can ask again. */
const outcomeLife = day;

interface Outcome {
  /** A hash of the list of parts, which tells a repeat from a different request. */
  list: string;
  md5: string;
  checksum?: Checksum | undefined;
  headers?: string[];
}

const fingerprint = (listed: ListedPart[]) => sha256Hex(listed.map(({ number, md5 }) => `${number}:${md5}`).join());

export const completeMultipartUpload: BucketOperation = async (call, bucket) => {
  const { services, request } = call;
  await getUpload(call, services.db.read, bucket);
  const listed = parsePartList(await new Payload(call, false).readXml('CompleteMultipartUpload'));
  // The upload may be complete already, or be completed meanwhile by a retry that went to another node.
  const completing = join(call, bucket, listed).catch(async (error) => {
    const { outcome } = await getUpload(call, services.db.read, bucket);
    const earlier: Outcome | null = outcome === null ? null : JSON.parse(outcome);
    if (earlier?.list !== fingerprint(listed)) throw error;
    return earlier;
  });
  const { md5, checksum, headers: written = [] } = await withKeepAlive(request.response, completing);
  const Location = objectUrl(call);
  const result = { Location, Bucket: request.bucketName, Key: request.key, ETag: quoted(md5) };
  const headers = [...written, ...encryptionHeaderIf(call.workspace.encryption_enabled === 1)];
  sendXml(
    request.response,
    'CompleteMultipartUploadResult',
    elements({ ...result, ...checksumFields(checksum) }),
    headers,
  );
};

/** Streams the parts into one blob, which gives the hashes of the whole, and commits that. */
async function join(call: Call, bucket: S3Bucket, listed: ListedPart[]): Promise<Outcome> {
  const { services, request, workspace } = call;
  const { db, clock } = services;
  const upload = await getOpenUpload(call, db.read, bucket);
  const parts = chooseParts(listed, await selectParts(db.read, upload.id).execute());
  const size = parts.reduce((sum, part) => sum + part.size, 0);
  if (Number(request.header('x-amz-mp-object-size') ?? size) !== size) {
    refuse('InvalidRequest', `x-amz-mp-object-size differs from the ${size} bytes of the parts`);
  }
  const plan = await planChecksum(request, upload, listed, parts);
  await requireWriteConditions(db.read, bucket.id, request);
  requireSpace(call, size, size);

  const pieces = parts.map((blob) => ({ blob }));
  const joined = parts.map(
    ({ number, size, checksum_algorithm, checksum }): JoinedPart => ({ number, size, checksum_algorithm, checksum }),
  );
  const write = async (pendingId?: string) => {
    const { blob, checksum: computed } = await stageCopy(call, pieces, plan.algorithm);
    return withDiscardOnFailure(call, blob, async () => {
      const checksum = plan.settle(computed);
      const commit = await prepareObject(
        call,
        bucket,
        blob,
        { ...parseAttributes(upload.attributes), checksum },
        pendingId,
      );
      const outcome: Outcome = { list: fingerprint(listed), md5: blob.md5, checksum };
      await writeLocked(db, workspace.id, async (tx) => {
        await getOpenUpload(call, tx, bucket);
        await tx.deleteFrom('s3_parts').where('upload_id', '=', upload.id).execute();
        await dropOtherAttempts(tx, upload.id, pendingId);
        const committed = await commit(tx);
        outcome.headers = writtenHeaders(bucket, committed);
        await insertRow(tx, 's3_part_lists', { revision_id: committed.revision.id, parts: JSON.stringify(joined) });
        const ended = { outcome: JSON.stringify(outcome), expires_at: clock.now() + outcomeLife };
        await tx.updateTable('s3_uploads').set(ended).where('id', '=', upload.id).execute();
      });
      return outcome;
    });
  };
  return inOrder(call, bucket, size, write, upload.id);
}
