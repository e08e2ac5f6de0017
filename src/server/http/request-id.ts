import { randomUUID } from 'node:crypto';
import type { IncomingMessage } from 'node:http';

const acceptable = /^[\x20-\x7e]{1,128}$/;

/** The caller's own id if it is fit to repeat, or a new one; the same on every call for one request. */
export function requestIdOf(request: IncomingMessage): string {
  const given = request.headers['x-request-id'];
  if (typeof given === 'string' && acceptable.test(given)) return given;
  const id = randomUUID();
  request.headers['x-request-id'] = id;
  return id;
}
