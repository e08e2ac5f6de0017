import type { ServerResponse } from 'node:http';
import { requestIdOf } from '../../../http/request-id.js';
import { prepareErrorResponse } from '../../../http/respond.js';
import { second } from '../../../platform/clock.js';
import type { Logger } from '../../../platform/log.js';
import type { S3Error } from './errors.js';
import { toS3Error } from './translate-error.js';
import { splitOnce } from './uri.js';
import { declaration, element, elements, rootElement } from './xml.js';

/** Well within the shortest read timeout of clients and proxies. */
const heartbeatInterval = 5 * second;

/** Unless a bucket has rules, any page may read an answer, since the signature is the only credential. */
const anyOrigin = ['Access-Control-Allow-Origin', '*', 'Access-Control-Expose-Headers', 'ETag, *'];
const corsHeaders = new WeakMap<ServerResponse, string[]>();

export const setCorsHeaders = (response: ServerResponse, headers: string[]): void =>
  void corsHeaders.set(response, headers);

/** What every answer carries. The sandbox keeps users' bytes from running on this origin. */
export function commonHeaders(response: ServerResponse): string[] {
  const id = requestIdOf(response.req);
  // biome-ignore format: one header a line
  return [
    'x-amz-request-id', id,
    'X-Request-Id', id,
    'Content-Security-Policy', 'sandbox',
    'X-Content-Type-Options', 'nosniff',
    ...(corsHeaders.get(response) ?? anyOrigin),
  ];
}

export function sendEmpty(response: ServerResponse, status: number, headers: string[] = []): void {
  const length = status === 204 || status === 304 ? [] : ['Content-Length', '0'];
  response.writeHead(status, [...commonHeaders(response), ...headers, ...length]).end();
}

/** Answers whose status and XML declaration went out ahead of the result. */
const begunEarly = new WeakSet<ServerResponse>();

const xmlHeaders = ['Content-Type', 'application/xml', 'Cache-Control', 'no-store'];

function sendDocument(response: ServerResponse, status: number, xml: string, headers: string[]): void {
  if (begunEarly.has(response)) return void response.end(xml);
  const body = Buffer.from(declaration + xml);
  const length = ['Content-Length', String(body.length)];
  response.writeHead(status, [...commonHeaders(response), ...xmlHeaders, ...headers, ...length]).end(body);
}

export function sendXml(
  response: ServerResponse,
  root: string,
  inner: string,
  headers: string[] = [],
  status = 200,
): void {
  sendDocument(response, status, rootElement(root, inner), headers);
}

/**
 * Keeps the connection alive during long work as Amazon does: 200, then spaces, and at last the result
 * or an error document. Work that ends sooner gets an ordinary answer.
 */
export async function withKeepAlive<Result>(response: ServerResponse, work: Promise<Result>): Promise<Result> {
  const heartbeat = setInterval(() => {
    if (begunEarly.has(response)) return void response.write(' ');
    begunEarly.add(response);
    response.writeHead(200, [...commonHeaders(response), ...xmlHeaders, 'X-Accel-Buffering', 'no']).write(declaration);
  }, heartbeatInterval);
  try {
    return await work;
  } finally {
    clearInterval(heartbeat);
  }
}

export function sendS3Error(log: Logger, response: ServerResponse, error: unknown): S3Error {
  const refusal = toS3Error(error);
  const RequestId = requestIdOf(response.req);
  if (begunEarly.has(response)) {
    if (refusal.status >= 500) log.error({ requestId: RequestId, err: error }, 'request failed');
  } else if (!prepareErrorResponse(log, response, error)) return refusal;
  const [Resource] = splitOnce(response.req.url as string, '?');
  const fields = { Code: refusal.s3Code, Message: refusal.message, ...refusal.fields, Resource, RequestId };
  // What a caller sent may hold characters that XML cannot.
  const xml = element('Error', elements(fields)).replace(/(?![\t\n])[\p{Cc}\uFFFE\uFFFF]/gu, '\uFFFD');
  sendDocument(response, refusal.status, xml, Object.entries(refusal.headers).flat());
  return refusal;
}
