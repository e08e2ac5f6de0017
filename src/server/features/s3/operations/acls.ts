import { recordAudit } from '../../core/events/index.js';
import { raiseLinkChange } from '../../core/link-changes/index.js';
import { writeLocked } from '../../core/workspaces/index.js';
import type { BucketOperation, Call } from '../call.js';
import { aclInDocument, aclInHeaders, aclXml, honoursAcls } from '../config/acl.js';
import { changeConfig, type S3Bucket } from '../config/bucket-config.js';
import { requireObject } from '../objects/find-object.js';
import { hasPublicAcl, setPublicAcl } from '../objects/public-acl.js';
import { parseXml } from '../payload/parse-xml.js';
import { Payload } from '../payload/payload.js';
import { refuse } from '../protocol/errors.js';
import { sendEmpty, sendXml } from '../protocol/respond.js';

const sendAcl = (call: Call, isPublic: boolean) =>
  sendXml(call.request.response, 'AccessControlPolicy', aclXml(call, isPublic));

/** Whether the request asks for `public-read` in a bucket where that counts. */
async function readAcl(call: Call, bucket: S3Bucket): Promise<boolean> {
  const body = await new Payload(call).read();
  if (!honoursAcls(bucket)) return false;
  const inHeaders = aclInHeaders(call);
  if (body.length === 0)
    return inHeaders ?? refuse('MissingSecurityHeader', undefined, { MissingHeaderName: 'x-amz-acl' });
  if (inHeaders !== undefined) refuse('UnexpectedContent', 'Give the ACL in headers or in the body, not in both');
  return aclInDocument(call, await parseXml(body, 'AccessControlPolicy').catch(() => refuse('MalformedACLError')));
}

export const getBucketAcl: BucketOperation = (call, bucket) =>
  sendAcl(call, honoursAcls(bucket) && bucket.config.hasPublicAcl === true);

export const putBucketAcl: BucketOperation = async (call, bucket) => {
  const isPublic = await readAcl(call, bucket);
  await changeConfig(call.services, call.by, bucket.id, { hasPublicAcl: isPublic || undefined });
  sendEmpty(call.request.response, 200);
};

export const getObjectAcl: BucketOperation = async (call, bucket) => {
  const { services, request } = call;
  const object = await requireObject(call, bucket);
  sendAcl(call, honoursAcls(bucket) && (await hasPublicAcl(services.db.read, bucket.id, request.key, object)));
};

export const putObjectAcl: BucketOperation = async (call, bucket) => {
  const { services, request, by } = call;
  const { key } = request;
  const isPublic = await readAcl(call, bucket);
  await writeLocked(services.db, by.workspaceId, async (tx) => {
    const object = await requireObject(call, bucket, tx);
    if (isPublic === (await hasPublicAcl(tx, bucket.id, key, object))) return;
    await setPublicAcl(tx, bucket.id, key, object, isPublic);
    if (object.file_id && !isPublic) {
      // A CDN may hold what anonymous callers have read, under the file's tag.
      const subject = { workspaceId: by.workspaceId, bucketId: bucket.id, fileId: object.file_id };
      await raiseLinkChange(tx, { source: 's3_public_objects', ...subject });
    }
    const metadata = { bucketId: bucket.id, key, acl: isPublic ? 'public-read' : 'private' };
    const asset = { id: object.file_id ?? bucket.id, name: key };
    await recordAudit(services, tx, by, { action: 'bucket.object_acl', asset, metadata });
  });
  sendEmpty(request.response, 200);
};
