import type { IncomingMessage, ServerResponse } from 'node:http';
import { ApiError } from '../../../http/errors.js';
import { requestIdOf } from '../../../http/request-id.js';

const allow = 'GET, HEAD, OPTIONS';
const preflight = {
  'Access-Control-Allow-Origin': '*',
  'Access-Control-Allow-Methods': allow,
  'Access-Control-Allow-Headers': '*',
  'Access-Control-Max-Age': '7200',
};

export const isGetOrHead = ({ method }: IncomingMessage): boolean => method === 'GET' || method === 'HEAD';

/** Covers refusals too, which another site's player would otherwise take for a broken network, and retry. */
export function allowAnyOrigin(response: ServerResponse): void {
  response.setHeader('Access-Control-Allow-Origin', '*');
}

export function answerOtherMethod(request: IncomingMessage, response: ServerResponse): void {
  if (request.method !== 'OPTIONS') throw new ApiError(405, 'Method Not Allowed', { Allow: allow });
  response.writeHead(204, { ...preflight, 'X-Request-Id': requestIdOf(request) }).end();
}
