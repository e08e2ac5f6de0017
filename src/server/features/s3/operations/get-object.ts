import { deliveryGate } from '../../core/access/index.js';
import { deliveryMeter } from '../../core/plans/index.js';
import type { BucketOperation } from '../call.js';
import { expirationHeader } from '../lifecycle/expiry.js';
import { findPart } from '../multipart/find-part.js';
import { contentHeaderNames, parseAttributes, requireHeaderValue } from '../objects/attributes.js';
import { requireObject, requireUninfected } from '../objects/find-object.js';
import { tagsOf } from '../objects/object-tags.js';
import { sendObject } from '../objects/send-object.js';
import { versionHeader } from '../objects/versions.js';
import { checksumHeaders } from '../payload/checksums.js';
import type { S3Request } from '../protocol/request.js';
import { asHeaderBytes } from '../protocol/uri.js';

const overrides = contentHeaderNames.map((name) => [name, `response-${name}`] as const);

/** The stored headers, under those that the query overrides. */
function describingHeaders({ query }: S3Request, stored: Record<string, string>, mime: string): Record<string, string> {
  const headers: Record<string, string> = { 'content-type': mime, ...stored };
  for (const [name, parameter] of overrides) {
    const value = query.get(parameter);
    if (value) headers[name] = requireHeaderValue(parameter, asHeaderBytes(value));
  }
  return headers;
}

/** HeadObject too. */
export const getObject: BucketOperation = async (call, bucket) => {
  const { services, request, workspace } = call;
  const object = requireUninfected(await requireObject(call, bucket));
  const { headers: stored, checksum } = parseAttributes(object.attributes);
  const part = request.query.has('partNumber') ? await findPart(call, object, checksum) : undefined;
  const headers = part?.headers ?? [];
  const tags = tagsOf(object);
  if (tags.length > 0) headers.push('x-amz-tagging-count', String(tags.length));
  headers.push(...versionHeader(object.version_id));
  if (!object.isNoncurrent && object.file_id) {
    headers.push(
      ...expirationHeader(bucket, { key: request.key, size: object.size, tags, modifiedAt: object.modified_at }),
    );
  }
  const answer = {
    object,
    described: describingHeaders(request, stored, object.mime),
    headers,
    // A client would check the range that it gets against the checksum of the whole.
    wholeHeaders: !part && request.header('x-amz-checksum-mode') === 'ENABLED' ? checksumHeaders(checksum) : [],
    part,
  };
  const meter = deliveryMeter(services);
  const requireQuota = async () => {
    const refusal = await deliveryGate(services).checkQuota(workspace.id);
    if (refusal) throw refusal;
  };
  return sendObject(call, answer, (bytes) => meter.add(workspace.id, bytes), requireQuota);
};
