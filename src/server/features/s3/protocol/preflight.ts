import type { IncomingMessage, ServerResponse } from 'node:http';
import { refuse } from './errors.js';
import { sendEmpty } from './respond.js';

/** Any page may ask: a request gets nowhere without its signature, and cookies mean nothing here. */
export function answerPreflight({ headers }: IncomingMessage, response: ServerResponse): void {
  if (!headers.origin || !headers['access-control-request-method']) {
    refuse('BadRequest', 'A preflight needs Origin and Access-Control-Request-Method');
  }
  const allowed = {
    'Access-Control-Allow-Methods': 'GET, HEAD, PUT, POST, DELETE',
    'Access-Control-Allow-Headers': headers['access-control-request-headers'] ?? '*',
    'Access-Control-Max-Age': '7200',
  };
  sendEmpty(response, 200, Object.entries(allowed).flat());
}
