import { readFile } from 'node:fs/promises';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { fail } from '../../../http/errors.js';
import { requestIdOf } from '../../../http/request-id.js';
import { errorCode } from '../../../platform/errors.js';
import { bundleFolder } from './bundle.js';

const types: Record<string, string> = {
  js: 'text/javascript; charset=utf-8',
  css: 'text/css; charset=utf-8',
  svg: 'image/svg+xml',
  woff2: 'font/woff2',
};
const suffixes = { br: '.br', gzip: '.gz' };
const staticPath = /^\/(static\/[\w.-]{1,200}\.(js|css|svg|woff2))(?:\?|$)/;

export function requireRead({ method }: IncomingMessage): void {
  if (method !== 'GET' && method !== 'HEAD') fail(404, 'Not Found');
}

function encodingFor(request: IncomingMessage): keyof typeof suffixes | undefined {
  const accepted = String(request.headers['accept-encoding'])
    .split(',')
    .filter((entry) => !/;\s*q=0(\.0*)?\s*$/.test(entry))
    .map((entry) => entry.split(';')[0]?.trim());
  return (['br', 'gzip'] as const).find((encoding) => accepted.includes(encoding));
}

/** Each name holds a hash of its content, so browsers may keep it for ever. */
export async function sendStaticFile(request: IncomingMessage, response: ServerResponse): Promise<void> {
  requireRead(request);
  const [, path, extension = ''] = staticPath.exec(request.url as string) ?? fail(404, 'Not Found');
  const encoding = extension === 'woff2' ? undefined : encodingFor(request);
  const bytes = await readFile(new URL(`${path}${encoding ? suffixes[encoding] : ''}`, bundleFolder)).catch((error) => {
    if (errorCode(error) === 'ENOENT') fail(404, 'Not Found');
    throw error;
  });
  response.writeHead(200, {
    'Content-Type': types[extension],
    'Content-Length': bytes.length,
    'Cache-Control': 'public, max-age=31536000, immutable',
    'X-Content-Type-Options': 'nosniff',
    'X-Request-Id': requestIdOf(request),
    Vary: 'Accept-Encoding',
    ...(encoding && { 'Content-Encoding': encoding }),
  });
  response.end(bytes);
}
