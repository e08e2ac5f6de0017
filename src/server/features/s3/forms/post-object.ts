import { MiB } from '../../../platform/sizes.js';
import { uploadLimitOf } from '../../core/plans/index.js';
import { bucketSettingsOf } from '../../library/buckets/index.js';
import { stageUpload } from '../../library/files/index.js';
import type { Call } from '../call.js';
import type { S3Bucket } from '../config/bucket-config.js';
import { maxObjectTags, parseTagging } from '../config/tags.js';
import { objectUrl, openBucket } from '../objects/buckets.js';
import { requireSpace, type StagedBody, withDiscardOnFailure } from '../objects/receive.js';
import { admitObject, storeObject } from '../objects/store-object.js';
import { createHasher, digestOf, hashing, refuseChecksum } from '../payload/checksums.js';
import { checksumInHeader } from '../payload/declared-checksum.js';
import { parseXml } from '../payload/parse-xml.js';
import { refuse } from '../protocol/errors.js';
import { sendEmpty, sendXml } from '../protocol/respond.js';
import { elements, quoted } from '../protocol/xml.js';
import type { FormUpload } from './signed-form.js';

/** A form declares no size for its file, so the limits apply as the bytes arrive. */
async function receiveFile(call: Call, bucket: S3Bucket, { file, sizes, fields }: FormUpload): Promise<StagedBody> {
  const { services, workspace, request } = call;
  requireSpace(call, sizes.min);
  const declared = checksumInHeader(request);
  const hasher = declared && (await createHasher(declared.algorithm));
  const bucketLimit = (bucketSettingsOf(bucket).max_upload_mb ?? Number.POSITIVE_INFINITY) * MiB;
  const maxSize = Math.min(sizes.max, bucketLimit, uploadLimitOf(services, workspace));
  const blob = await stageUpload(services, workspace.id, hashing(file, hasher), { maxSize });
  return withDiscardOnFailure(call, blob, async () => {
    if (blob.size < sizes.min) {
      const facts = { ProposedSize: String(blob.size), MinSizeAllowed: String(sizes.min) };
      refuse('EntityTooSmall', 'Your proposed upload is smaller than the minimum allowed size', facts);
    }
    const md5 = fields.get('content-md5');
    if (md5 && Buffer.from(md5, 'base64').toString('hex') !== blob.md5) refuse('BadDigest');
    if (hasher && (await digestOf(hasher)) !== declared.value) refuseChecksum(declared.algorithm);
    return { blob, checksum: declared };
  });
}

/** Amazon passes over an address that it cannot read. */
function redirectFor({ request }: Call, fields: Map<string, string>, etag: string): string | undefined {
  const url = URL.parse(fields.get('success_action_redirect') ?? fields.get('redirect') ?? '');
  if (!url || !/^https?:$/.test(url.protocol)) return undefined;
  const added = Object.entries({ bucket: request.bucketName, key: request.key, etag });
  const pairs = added.map(([name, value]) => `${name}=${encodeURIComponent(value)}`);
  url.search = [url.search.slice(1), ...pairs].filter(Boolean).join('&');
  return url.href;
}

export async function postObject(call: Call, upload: FormUpload): Promise<void> {
  const { response, bucketName: Bucket, key: Key } = call.request;
  const bucket = await openBucket(call, Bucket);
  const write = await admitObject(call, bucket);
  const tagging = upload.fields.get('tagging');
  if (tagging) write.tags = parseTagging(await parseXml(Buffer.from(tagging), 'Tagging'), maxObjectTags);
  const received = await receiveFile(call, bucket, upload);
  const headers = await storeObject(call, bucket, received, write);

  const ETag = quoted(received.blob.md5);
  const redirect = redirectFor(call, upload.fields, ETag);
  if (redirect) return sendEmpty(response, 303, [...headers, 'Location', redirect]);
  const Location = objectUrl(call);
  headers.push('Location', Location);
  const status = upload.fields.get('success_action_status');
  if (status === '201') sendXml(response, 'PostResponse', elements({ Location, Bucket, Key, ETag }), headers, 201);
  else sendEmpty(response, status === '200' ? 200 : 204, headers);
}
