import { failedCondition, requestedRange } from '../../../http/conditions.js';
import { type OnSent, sendBody } from '../../../http/send-bytes.js';
import type { BlobRef, ByteRange } from '../../../platform/blobs/index.js';
import type { Visit } from '../call.js';
import { refuse, S3Error } from '../protocol/errors.js';
import { commonHeaders, sendEmpty } from '../protocol/respond.js';
import { encryptionHeader } from './attributes.js';
import { validatorsOf } from './conditions.js';
import type { S3Object } from './find-object.js';

export interface ObjectAnswer {
  object: S3Object;
  /** The headers that describe the content, by lower-case name. */
  described: Record<string, string>;
  /** Further names and values, in turn. */
  headers?: string[];
  /** Those that hold for the whole object only, and so stay out of an answer with a range. */
  wholeHeaders?: string[];
  /** Sent if the request names no range. */
  part?: { range: ByteRange | undefined } | undefined;
  /** Bytes to send in place of the object's own. */
  substitute?: { blob: BlobRef; etag: string };
}

/** Answers a GET or HEAD, with its conditions and range. `beforeBody` may refuse once bytes are due. */
export async function sendObject(
  { services, request }: Visit,
  { object, described, headers: further = [], wholeHeaders = [], part, substitute }: ObjectAnswer,
  onSent: OnSent,
  beforeBody?: () => Promise<void>,
): Promise<void> {
  const { incoming, response } = request;
  const blob = substitute?.blob ?? object;
  // A substitute can change while the object stays, so the object's date would mislead.
  const validators = substitute ? { etag: substitute.etag } : validatorsOf(object);
  const headers = ['ETag', validators.etag, ...further];
  if (!substitute) headers.push('Last-Modified', new Date(object.modified_at).toUTCString());

  const early = failedCondition(incoming.headers, validators);
  if (early === 412) refuse('PreconditionFailed');
  if (early === 304) {
    const caching = Object.entries(described).filter(([name]) => name === 'cache-control' || name === 'expires');
    return sendEmpty(response, 304, [...headers, ...caching.flat()]);
  }
  const { range: RangeRequested } = incoming.headers;
  const range = RangeRequested ? requestedRange(incoming.headers, blob.size, validators) : part?.range;
  if (range === 'unsatisfiable') {
    const fields = { RangeRequested: RangeRequested as string, ActualObjectSize: String(blob.size) };
    throw new S3Error('InvalidRange', undefined, fields, { 'Content-Range': `bytes */${blob.size}` });
  }

  headers.push(...commonHeaders(response), 'Accept-Ranges', 'bytes', ...encryptionHeader(object));
  for (const name in described) headers.push(name, described[name] as string);
  if (range) headers.push('Content-Range', `bytes ${range.start}-${range.end}/${blob.size}`);
  else headers.push(...wholeHeaders);
  headers.push('Content-Length', String(range ? range.end + 1 - range.start : blob.size));

  const status = range ? 206 : 200;
  if (request.method === 'HEAD' || blob.size === 0) return void response.writeHead(status, headers).end();
  await beforeBody?.();
  return sendBody(services.blobs, response, { status, headers, blob, range }, onSent);
}
