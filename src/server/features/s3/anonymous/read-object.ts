import { toApiError } from '../../../http/errors.js';
import { deliveryGate, restrictsCountries } from '../../core/access/index.js';
import { deliveryMeter } from '../../core/plans/index.js';
import { getWorkspace } from '../../core/workspaces/index.js';
import { isClean } from '../../library/files/index.js';
import { type DeliveryRecord, deliveryObservers, publicContentOf } from '../../links/delivery/index.js';
import type { Visit } from '../call.js';
import { honoursAcls } from '../config/acl.js';
import type { S3Bucket } from '../config/bucket-config.js';
import { matchesAny } from '../config/policy.js';
import { parseAttributes } from '../objects/attributes.js';
import { lookUpObject, requireUninfected, type S3Object } from '../objects/find-object.js';
import { hasPublicAcl } from '../objects/public-acl.js';
import { type ObjectAnswer, sendObject } from '../objects/send-object.js';
import { refuse } from '../protocol/errors.js';
import { mayList } from './rights.js';

async function requireOpenObject(visit: Visit, bucket: S3Bucket): Promise<S3Object> {
  const { services, request } = visit;
  const { key } = request;
  const object = (await lookUpObject(visit, bucket, { key }))?.object;
  // As on Amazon, only a caller who could list the key learns that it is missing.
  if (!object) return mayList(bucket, key) ? refuse('NoSuchKey', undefined, { Key: key }) : refuse('AccessDenied');
  const isOpen =
    matchesAny(bucket.config.policy?.read, key) ||
    (honoursAcls(bucket) && (await hasPublicAcl(services.db.read, bucket.id, key, object)));
  return isOpen && object.visibility !== 'private' ? object : refuse('AccessDenied');
}

/** A shared cache would hand the object to any country. */
const keptFromSharedCaches = (control = ''): string =>
  ['private', ...(control.match(/\b(max-age=\d+|no-store|no-cache|immutable)/g) ?? [])].join(', ');

/** The stored object, or what the bucket has the public get in its place, such as a sanitised PDF. */
async function describe(
  { services, request }: Visit,
  bucket: S3Bucket,
  object: S3Object,
  tally: DeliveryRecord,
): Promise<ObjectAnswer> {
  const described: Record<string, string> = {
    'content-type': object.mime,
    ...parseAttributes(object.attributes).headers,
  };
  if (restrictsCountries(await getWorkspace(services.db.read, bucket.workspace_id))) {
    described['cache-control'] = keptFromSharedCaches(described['cache-control']);
  }
  if (object.file_id === null) return { object, described };
  if (!isClean(requireUninfected(object).scan_status)) refuse('AccessDenied', 'The object has yet to pass its scan');

  const content = await publicContentOf(
    services,
    object.file_id,
    object.revision_id as string,
    services.clients.subjectOf(request.incoming),
  );
  if (!content) return refuse('SlowDown', 'The object changed during the request. Try again');
  tally.rendered = content.rendered;
  const headers = content.cacheTags;
  if (content.blob.id === object.id) return { object, described, headers };
  const { 'content-encoding': _, ...kept } = described;
  return { object, described: { ...kept, 'content-type': content.mime }, headers, substitute: content };
}

/** GetObject and HeadObject without a signature. They are gated and counted as a request for the file's link is. */
export async function readObjectAnonymously(visit: Visit, bucket: S3Bucket): Promise<void> {
  const { services, request } = visit;
  const began = performance.now();
  if ([...request.query.keys()].some((name) => name.startsWith('response-'))) {
    refuse('InvalidRequest', 'Request specific response headers cannot be used for anonymous GET requests');
  }
  const object = await requireOpenObject(visit, bucket);
  const workspaceId = bucket.workspace_id;
  const subject = { workspaceId, assetId: object.file_id ?? '' };
  const tally: DeliveryRecord = {
    request: request.incoming,
    subject,
    status: 0,
    bytes: 0,
    rendered: false,
    milliseconds: 0,
  };
  try {
    const refusal = await deliveryGate(services).checkVisitor(request.incoming, workspaceId);
    if (refusal) throw refusal;
    await sendObject(visit, await describe(visit, bucket, object, tally), (bytes) => {
      tally.bytes += bytes;
      deliveryMeter(services).add(workspaceId, bytes);
    });
    tally.status = request.response.statusCode;
  } catch (error) {
    tally.status = toApiError(error).status;
    throw error;
  } finally {
    tally.milliseconds = performance.now() - began;
    if (object.file_id) for (const observe of deliveryObservers(services)) observe(tally);
  }
}
