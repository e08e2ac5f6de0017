import { ApiError } from '../../../http/errors.js';
import { discardBody } from '../../../http/request-body.js';
import { requestIdOf } from '../../../http/request-id.js';
import { type Feature, perServer, type Services } from '../../feature.js';
import { tusPrefix } from '../uploads/index.js';

const tusServerOf = perServer(async (services) => (await import('./protocol.js')).createTusServer(services));

const methods = ['HEAD', 'PATCH', 'DELETE', 'OPTIONS'];

export const tus = (services: Services): Feature => ({
  mounts: [
    {
      origin: 'delivery',
      prefix: tusPrefix,
      async handle(request, response) {
        // tus 1.0: the header stands for the method, for clients that cannot send PATCH.
        const method = request.headers['x-http-method-override']?.toString().toUpperCase() ?? request.method ?? '';
        if (!methods.includes(method)) {
          const advice = 'This upload already exists: give its URL to your tus client as `uploadUrl`, not `endpoint`';
          throw new ApiError(405, advice, { Allow: methods.join(', '), 'Access-Control-Allow-Origin': '*' });
        }
        request.method = method;
        response.setHeader('X-Request-Id', requestIdOf(request));
        if (request.headers.expect?.toLowerCase() === '100-continue') response.writeContinue();
        await (await tusServerOf(services)).handle(request, response);
        discardBody(request);
      },
    },
  ],
});
