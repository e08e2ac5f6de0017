import type { IncomingMessage, ServerResponse } from 'node:http';
import { ApiError } from '../../http/errors.js';
import { requestIdOf } from '../../http/request-id.js';
import { sendError } from '../../http/respond.js';
import type { Mount } from '../../http/route.js';
import { sendRepresentation } from '../../http/send-bytes.js';
import { FreshCache } from '../../platform/db/index.js';
import type { Services } from '../feature.js';
import { deliveryMeter } from '../plans/index.js';
import { deliveryObservers } from './observe.js';
import { type Resolution, resolveLink } from './resolve-link.js';

const allow = 'GET, HEAD, OPTIONS';
const preflight = {
  'Access-Control-Allow-Origin': '*',
  'Access-Control-Allow-Methods': allow,
  'Access-Control-Allow-Headers': '*',
  'Access-Control-Max-Age': '7200',
};

/** The hot path. A warm request for a small file meets no promise, no query and no file. */
export function serveLinks(services: Services): Mount {
  const resolutions = new FreshCache(services.db, (url) => resolveLink(services, url));
  const [meter, observers] = [deliveryMeter(services), deliveryObservers(services)];

  function answer(
    request: IncomingMessage,
    response: ServerResponse,
    began: number,
    resolution: Resolution | undefined,
  ) {
    if (!resolution) throw new ApiError(404, 'Asset not found');
    const { outcome, rendered } = resolution;
    resolution.rendered = false;
    let bytes = 0;
    const count = (sent: number) => {
      bytes += sent;
      meter.add(resolution.workspaceId, sent);
    };
    const finish = (error?: unknown) => {
      if (error) sendError(services.log, response, error);
      const milliseconds = performance.now() - began;
      for (const observe of observers) {
        observe({ request, subject: resolution, status: response.statusCode, bytes, rendered, milliseconds });
      }
    };
    if (outcome instanceof ApiError) return finish(outcome);
    let sending: Promise<void> | undefined;
    try {
      sending = sendRepresentation(services.blobs, response, outcome, count);
    } catch (error) {
      return finish(error);
    }
    return sending ? sending.then(finish, finish) : finish();
  }

  return {
    origin: 'delivery',
    prefix: '/a/',
    handle(request, response) {
      if (request.method !== 'GET' && request.method !== 'HEAD') {
        if (request.method !== 'OPTIONS') throw new ApiError(405, 'Method Not Allowed', { Allow: allow });
        return void response.writeHead(204, { ...preflight, 'X-Request-Id': requestIdOf(request) }).end();
      }
      const began = performance.now();
      const resolution = resolutions.get(request.url as string);
      if (resolution instanceof Promise) return resolution.then((found) => answer(request, response, began, found));
      return answer(request, response, began, resolution);
    },
  };
}
