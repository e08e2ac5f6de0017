import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Logger } from '../platform/log.js';
import { type ApiError, toApiError } from './errors.js';
import { discardBody } from './request-body.js';
import { requestIdOf } from './request-id.js';

export function writeJsonHead(response: ServerResponse, status: number, length: number, headers: object = {}) {
  return response.writeHead(status, {
    'Content-Type': 'application/json; charset=utf-8',
    'Content-Length': length,
    'Cache-Control': 'no-store',
    'X-Content-Type-Options': 'nosniff',
    'X-Request-Id': requestIdOf(response.req),
    ...headers,
  });
}

export function sendJson(response: ServerResponse, status: number, body: unknown, headers: object = {}): void {
  const bytes = Buffer.from(JSON.stringify(body));
  writeJsonHead(response, status, bytes.length, headers).end(bytes);
}

/** Logs an error if it is the server's, and returns what to tell the caller; null if it is too late for that. */
export function prepareErrorResponse(log: Logger, response: ServerResponse, error: unknown): ApiError | null {
  const request: IncomingMessage = response.req;
  const refusal = toApiError(error);
  // The URL stays out of the log: it may hold a token.
  if (refusal.status >= 500 && refusal !== error)
    log.error({ requestId: requestIdOf(request), err: error }, 'request failed');
  if (response.headersSent) {
    // Breaking the connection is the only way left to say that the body is not whole.
    response.destroy();
    return null;
  }
  discardBody(request);
  return refusal;
}

export function sendError(log: Logger, response: ServerResponse, error: unknown): void {
  const refusal = prepareErrorResponse(log, response, error);
  if (!refusal) return;
  const body = { code: refusal.status, message: refusal.detail, requestId: requestIdOf(response.req) };
  sendJson(response, refusal.status, body, refusal.headers);
}
