import type { ServerResponse } from 'node:http';
import type { BlobRef, Blobs, ByteRange, Sink } from '../platform/blobs/index.js';
import { failedCondition, requestedRange, type Validators } from './conditions.js';
import { ApiError } from './errors.js';
import { requestIdOf } from './request-id.js';

/** Stored bytes with the headers that describe them, prepared once and sent many times. */
export interface Representation extends Validators {
  blob: BlobRef;
  /** Names and values in turn; without the length, the range and the request id. */
  headers: string[];
}

/** Told how many bytes of the body have just left. */
export type OnSent = (bytes: number) => void;

/**
 * Answers a GET or HEAD, with its conditions and range. It returns no promise when the body is in
 * memory, which keeps the hot path free of them.
 */
export function sendRepresentation(
  blobs: Blobs,
  response: ServerResponse,
  representation: Representation,
  onSent: OnSent,
): Promise<void> | undefined {
  const { req: request } = response;
  const { blob } = representation;
  const headers = [...representation.headers, 'X-Request-Id', requestIdOf(request)];
  const early = failedCondition(request.headers, representation);
  if (early === 412) throw new ApiError(412, 'Precondition failed');
  if (early === 304) return void response.writeHead(304, headers).end();

  const ranged = request.method === 'GET' && request.headers.range !== undefined;
  const range = ranged ? requestedRange(request.headers, blob.size, representation) : undefined;
  if (range === 'unsatisfiable') {
    throw new ApiError(416, 'Range not satisfiable', { 'Content-Range': `bytes */${blob.size}` });
  }
  if (range) headers.push('Content-Range', `bytes ${range.start}-${range.end}/${blob.size}`);
  headers.push('Content-Length', String(range ? range.end + 1 - range.start : blob.size));
  if (request.method === 'HEAD') return void response.writeHead(200, headers).end();
  return sendBody(blobs, response, { status: range ? 206 : 200, headers, blob, range }, onSent);
}

export interface Body {
  status: number;
  headers: string[];
  blob: BlobRef;
  range?: ByteRange | undefined;
}

/** Headers go out with the first bytes, so that a blob that cannot be read still gets a proper error. */
export function sendBody(
  blobs: Blobs,
  response: ServerResponse,
  body: Body,
  onSent: OnSent,
): Promise<void> | undefined {
  const bytes = blobs.cache.get(body.blob);
  if (bytes === undefined) return streamBody(response, body, onSent, (sink) => blobs.send(body.blob, sink, body.range));
  if (bytes instanceof Promise) return bytes.then((loaded) => sendFromMemory(blobs, response, body, loaded, onSent));
  return sendFromMemory(blobs, response, body, bytes, onSent);
}

function sendFromMemory(
  blobs: Blobs,
  response: ServerResponse,
  body: Body,
  whole: Buffer,
  onSent: OnSent,
): Promise<void> | undefined {
  const bytes = body.range ? whole.subarray(body.range.start, body.range.end + 1) : whole;
  if (response.destroyed || response.req.socket.destroyed) return undefined;
  if (!blobs.cache.mayHold(whole))
    return streamBody(response, body, onSent, (sink) => blobs.sendChecked(body.blob, sink, body.range));
  response.writeHead(body.status, body.headers).end(bytes);
  if (response.writableLength === 0) return void onSent(bytes.length);
  return new Promise((resolve) => {
    const socket = response.req.socket;
    const release = blobs.cache.hold(whole);
    const settle = () => {
      release();
      socket.off('close', settle);
      response.off('finish', settle);
      if (!socket.destroyed) onSent(bytes.length);
      resolve();
    };
    response.once('finish', settle);
    socket.once('close', settle);
  });
}

class ClientDisconnectedError extends Error {}

/** `read` may reuse a chunk once the sink has taken it. A client that leaves is no error. */
export async function streamBody(
  response: ServerResponse,
  body: Pick<Body, 'status' | 'headers'>,
  onSent: OnSent,
  read: (sink: Sink) => Promise<void>,
): Promise<void> {
  const socket = response.req.socket;
  // A write to a connection that closes may never call back.
  let abandon: ((error: Error) => void) | undefined;
  const onClose = () => abandon?.(new ClientDisconnectedError());
  socket.once('close', onClose);
  const sink = (chunk: Buffer) =>
    new Promise<void>((resolve, reject) => {
      if (socket.destroyed) return reject(new ClientDisconnectedError());
      abandon = reject;
      if (!response.headersSent) response.writeHead(body.status, body.headers);
      response.write(chunk, (error) => {
        if (error || socket.destroyed) return reject(new ClientDisconnectedError());
        onSent(chunk.length);
        resolve();
      });
    });
  try {
    await read(sink);
    response.end();
  } catch (error) {
    if (!(error instanceof ClientDisconnectedError)) throw error;
  } finally {
    socket.off('close', onClose);
  }
}
