import { failedCondition, requestedRange } from '../../../http/conditions.js';
import { sendBody } from '../../../http/send-bytes.js';
import { deliveryGate } from '../../core/access/index.js';
import { deliveryMeter } from '../../core/plans/index.js';
import type { BucketOperation } from '../call.js';
import { findPart } from '../multipart/find-part.js';
import { contentHeaderNames, encryptionHeader, parseAttributes, requireHeaderValue } from '../objects/attributes.js';
import { validatorsOf } from '../objects/conditions.js';
import { requireObject, requireUninfected } from '../objects/find-object.js';
import { checksumHeaders } from '../payload/checksums.js';
import { refuse, S3Error } from '../protocol/errors.js';
import type { S3Request } from '../protocol/request.js';
import { commonHeaders, sendEmpty } from '../protocol/respond.js';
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
  const { incoming, response } = request;
  const object = requireUninfected(await requireObject(call, bucket));
  const attributes = parseAttributes(object.attributes);
  const described = describingHeaders(request, attributes.headers, object.mime);
  const validators = validatorsOf(object);
  const headers = ['ETag', validators.etag, 'Last-Modified', new Date(object.modified_at).toUTCString()];

  const early = failedCondition(incoming.headers, validators);
  if (early === 412) refuse('PreconditionFailed');
  if (early === 304) {
    const caching = Object.entries(described).filter(([name]) => name === 'cache-control' || name === 'expires');
    return sendEmpty(response, 304, [...headers, ...caching.flat()]);
  }
  const { range: RangeRequested } = incoming.headers;
  const part = request.query.has('partNumber') ? await findPart(call, object, attributes.checksum) : undefined;
  const range = RangeRequested ? requestedRange(incoming.headers, object.size, validators) : part?.range;
  if (range === 'unsatisfiable') {
    const fields = { RangeRequested: RangeRequested as string, ActualObjectSize: String(object.size) };
    throw new S3Error('InvalidRange', undefined, fields, { 'Content-Range': `bytes */${object.size}` });
  }

  headers.push(...commonHeaders(response), 'Accept-Ranges', 'bytes', ...encryptionHeader(object));
  for (const name in described) headers.push(name, described[name] as string);
  if (range) headers.push('Content-Range', `bytes ${range.start}-${range.end}/${object.size}`);
  if (part) headers.push(...part.headers);
  // A client would check the range that it gets against the checksum of the whole.
  else if (!range && request.header('x-amz-checksum-mode') === 'ENABLED')
    headers.push(...checksumHeaders(attributes.checksum));
  headers.push('Content-Length', String(range ? range.end + 1 - range.start : object.size));

  const status = range ? 206 : 200;
  if (request.method === 'HEAD' || object.size === 0) return void response.writeHead(status, headers).end();
  const refusal = await deliveryGate(services).checkQuota(workspace.id);
  if (refusal) throw refusal;
  const meter = deliveryMeter(services);
  const body = { status, headers, blob: object, range };
  return sendBody(services.blobs, response, body, (bytes) => meter.add(workspace.id, bytes));
};
