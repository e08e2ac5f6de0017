import { referenceOperations as operations } from '../../../../contract/reference.js';
import { ApiError, fail } from '../../../http/errors.js';
import { buildOpenApi } from '../../../http/openapi.js';
import { requestIdOf } from '../../../http/request-id.js';
import { type Mount, route } from '../../../http/route.js';
import { type Feature, perServer, type Services } from '../../feature.js';
import { renderPage } from './page.js';

const documentOf = perServer(({ settings }) => buildOpenApi(settings));
const pageOf = perServer((services) => renderPage(documentOf(services), services.settings.baseUrl));

const docs = (services: Services): Mount => ({
  origin: 'base',
  prefix: '/docs',
  handle({ url = '', method }, response) {
    if (!/^\/docs\/?(\?|$)/.test(url)) fail(404, 'Not Found');
    if (method !== 'GET' && method !== 'HEAD') throw new ApiError(405, 'Method Not Allowed', { Allow: 'GET, HEAD' });
    const { body, policy } = pageOf(services);
    response.writeHead(200, {
      'Content-Type': 'text/html; charset=utf-8',
      'Content-Length': body.length,
      'Content-Security-Policy': policy,
      'X-Content-Type-Options': 'nosniff',
      'Cache-Control': 'no-cache',
      'X-Request-Id': requestIdOf(response.req),
    });
    response.end(body);
  },
});

export const reference = (services: Services): Feature => ({
  routes: [route(operations.getOpenApi, async () => documentOf(services))],
  mounts: [docs(services)],
});
