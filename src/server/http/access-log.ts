import type { RequestListener } from 'node:http';
import type { Logger } from '../platform/log.js';
import type { ClientResolver } from '../platform/rate-limits/index.js';

const mask = '***';
/** After these, a path is a file's id or name. Anywhere else it may hold a token. */
const filePaths = /^\/[ab]\//;
const plainSegment = /^([a-z_.-]{0,24}|s3[a-z-]*|\d{1,9}|[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12})$/;
const plainParameters = new Set(['v', 'w', 'h', 'q', 'fit', 'fmt', 'dpr', 'preset', 'download', 'limit', 'partNumber']);

/** Masks whatever is not known to be harmless, so that a new kind of token is safe without being listed here. */
export function maskTokens(url: string, isObjectPath: boolean): string {
  const [, path = '', query] = /^([^?]*)(?:\?(.*))?$/s.exec(url) ?? [];
  const shown =
    isObjectPath || filePaths.test(path)
      ? path
      : path.replace(/[^/]+/g, (segment) => (plainSegment.test(segment) ? segment : mask));
  if (query === undefined) return shown;
  const parameters = query.split('&').map((pair) => {
    const [name = '', value] = pair.split('=');
    if (plainParameters.has(name)) return pair;
    if (!/^[\w-]{1,30}$/.test(name)) return mask;
    return value === undefined ? name : `${name}=${mask}`;
  });
  return `${shown}?${parameters.join('&')}`;
}

/** Logs a line for each request once its answer has ended or been cut off. */
export function withAccessLog(
  handler: RequestListener,
  { log, clients }: { log: Logger; clients: ClientResolver },
  isS3: boolean,
): RequestListener {
  const accessLog = log.child({}, { level: 'info' });
  return (request, response) => {
    const began = performance.now();
    const { method, headers, socket } = request;
    const sentBefore = socket.bytesWritten;
    const asked = {
      client: clients.addressOf(request),
      method,
      host: headers.host,
      url: maskTokens(request.url ?? '', isS3),
    };
    response.once('close', () => {
      const status = response.headersSent ? response.statusCode : null;
      const answered = { status, bytes: socket.bytesWritten - sentBefore, ms: Math.round(performance.now() - began) };
      accessLog.info(
        { ...asked, ...answered, agent: headers['user-agent'], requestId: headers['x-request-id'] },
        'access',
      );
    });
    handler(request, response);
  };
}
