import { createHash } from 'node:crypto';
import type { ServerResponse } from 'node:http';
import { failedCondition } from '../../../http/conditions.js';
import { ApiError } from '../../../http/errors.js';
import { requestIdOf } from '../../../http/request-id.js';
import type { OnSent } from '../../../http/send-bytes.js';
import { playlistType, withQuery } from '../../../platform/video/index.js';

/** An HLS playlist whose addresses get a query, which holds the visitor's own token. */
export class Playlist {
  constructor(
    private readonly text: string,
    private readonly query: Record<string, string>,
    private readonly headers: string[],
  ) {}

  send(response: ServerResponse, token: string | undefined, onSent: OnSent): void {
    const { req: request } = response;
    const body = Buffer.from(
      withQuery(this.text, String(new URLSearchParams({ ...this.query, ...(token && { token }) }))),
    );
    const etag = `"${createHash('sha256').update(body).digest('hex')}"`;
    const early = failedCondition(request.headers, { etag });
    if (early === 412) throw new ApiError(412, 'Precondition failed');
    const own = {
      'Content-Type': playlistType,
      ...(!early && { 'Content-Length': String(body.length) }),
      ETag: etag,
      'Content-Security-Policy': "default-src 'none'; media-src 'self'",
      'X-Content-Type-Options': 'nosniff',
      'Access-Control-Allow-Origin': '*',
      'X-Request-Id': requestIdOf(request),
    };
    response.writeHead(early ?? 200, [...this.headers, ...Object.entries(own).flat()]).end(body);
    if (!early && request.method === 'GET') onSent(body.length);
  }
}
