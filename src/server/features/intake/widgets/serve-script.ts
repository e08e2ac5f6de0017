import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { gzipSync } from 'node:zlib';
import { failedCondition } from '../../../http/conditions.js';
import { ApiError, fail } from '../../../http/errors.js';
import { requestIdOf } from '../../../http/request-id.js';
import type { Mount } from '../../../http/route.js';

const path = '/widget.js';

async function loadScript() {
  const plain = await readFile(new URL(`../../../../widget${path}`, import.meta.url));
  return { plain, gzip: gzipSync(plain, { level: 9 }), hash: createHash('sha256').update(plain).digest('base64url') };
}

export function serveScript(): Mount {
  let script: Awaited<ReturnType<typeof loadScript>> | undefined;
  return {
    origin: 'base',
    prefix: path,
    async handle(request, response) {
      if (request.url?.split('?')[0] !== path) fail(404, 'Not Found');
      if (request.method !== 'GET' && request.method !== 'HEAD') {
        throw new ApiError(405, 'Method Not Allowed', { Allow: 'GET, HEAD' });
      }
      script ??= await loadScript();
      const encoding = /\bgzip\b/.test(request.headers['accept-encoding'] ?? '') ? 'gzip' : 'plain';
      const etag = `"${script.hash}-${encoding}"`;
      const headers = {
        ETag: etag,
        'Cache-Control': 'public, max-age=3600',
        Vary: 'Accept-Encoding',
        'Access-Control-Allow-Origin': '*',
        'Cross-Origin-Resource-Policy': 'cross-origin',
        'X-Request-Id': requestIdOf(request),
      };
      const unmet = failedCondition(request.headers, { etag });
      if (unmet) return void response.writeHead(unmet, headers).end();
      response.writeHead(200, {
        ...headers,
        'Content-Type': 'text/javascript; charset=utf-8',
        'Content-Length': script[encoding].length,
        'X-Content-Type-Options': 'nosniff',
        ...(encoding === 'gzip' && { 'Content-Encoding': 'gzip' }),
      });
      response.end(script[encoding]);
    },
  };
}
