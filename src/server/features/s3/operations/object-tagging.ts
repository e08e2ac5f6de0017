import type { S3Tag } from '../../../../contract/s3-buckets.js';
import { recordAudit } from '../../core/events/index.js';
import { writeLocked } from '../../core/workspaces/index.js';
import { changeDetails, tagFromPair } from '../../library/details/index.js';
import { getFile, markFolder, setRevisionAttributes } from '../../library/files/index.js';
import type { BucketOperation, Call } from '../call.js';
import type { S3Bucket } from '../config/bucket-config.js';
import { maxObjectTags, parseTagging, tagSetXml } from '../config/tags.js';
import { type Attributes, parseAttributes } from '../objects/attributes.js';
import { requireObject } from '../objects/find-object.js';
import { tagsOf } from '../objects/object-tags.js';
import { versionHeader } from '../objects/versions.js';
import { Payload } from '../payload/payload.js';
import { sendEmpty, sendXml } from '../protocol/respond.js';

export const getObjectTagging: BucketOperation = async (call, bucket) => {
  const object = await requireObject(call, bucket);
  const tags = tagsOf(object);
  sendXml(
    call.request.response,
    'Tagging',
    tagSetXml(tags.toSorted((a, b) => (a.key < b.key ? -1 : 1))),
    versionHeader(object.version_id),
  );
};

async function replaceTags(call: Call, bucket: S3Bucket, tags: S3Tag[], status: number): Promise<void> {
  const { services, request, by } = call;
  const versionId = await writeLocked(services.db, by.workspaceId, async (tx) => {
    const object = await requireObject(call, bucket, tx);
    const attributes = JSON.stringify({ ...parseAttributes(object.attributes), tags } satisfies Attributes);
    if (object.file_id === null) await markFolder(tx, bucket.id, request.key, services.clock.now(), { attributes });
    else {
      await setRevisionAttributes(tx, object.revision_id as string, attributes);
      if (!object.isNoncurrent)
        await changeDetails(tx, await getFile(tx, by.workspaceId, object.file_id), { tags: tags.map(tagFromPair) });
    }
    const asset = { id: object.file_id ?? bucket.id, name: request.key };
    const metadata = { bucketId: bucket.id, key: request.key, tags };
    await recordAudit(services, tx, by, { action: 'bucket.object_tagging', asset, metadata });
    return object.version_id;
  });
  sendEmpty(request.response, status, versionHeader(versionId));
}

export const putObjectTagging: BucketOperation = async (call, bucket) =>
  replaceTags(call, bucket, parseTagging(await new Payload(call).readXml('Tagging'), maxObjectTags), 200);

export const deleteObjectTagging: BucketOperation = (call, bucket) => replaceTags(call, bucket, [], 204);
