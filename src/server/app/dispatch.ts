import type { IncomingMessage, RequestListener } from 'node:http';
import type { Services } from '../features/feature.js';
import { routeByDomain } from '../features/links/domains/index.js';
import { withAccessLog } from '../http/access-log.js';
import { ApiError } from '../http/errors.js';
import { sendLinkError } from '../http/refusal-page.js';
import { sendError } from '../http/respond.js';
import type { Mount, Origin } from '../http/route.js';
import type { Settings } from '../settings/index.js';
import { runningHandlers } from './running-handlers.js';

/** One request handler for each listener. */
export function createDispatch(services: Services, mounts: Mount[]): Record<Origin, RequestListener> {
  const { settings } = services;
  const serve = (origin: Origin) => {
    const handler = dispatchTo(
      services,
      mounts.filter((mount) => mount.origin === origin),
      origin === 'delivery' ? sendLinkError : sendError,
    );
    return settings.accessLog === 'on' ? withAccessLog(handler, services, origin === 's3') : handler;
  };
  const origins = { base: serve('base'), delivery: serve('delivery'), s3: serve('s3') };
  const originOf = originByHost(settings);
  const main: RequestListener = (request, response) => origins[originOf(request)](request, response);
  return {
    base: routeByDomain(services, origins.delivery, main),
    delivery: routeByDomain(services, origins.delivery, origins.delivery),
    s3: origins.s3,
  };
}

function dispatchTo(services: Services, mounts: Mount[], refuse: typeof sendError): RequestListener {
  const { log } = services;
  const running = runningHandlers(services);
  const longestFirst = mounts.toSorted((a, b) => b.prefix.length - a.prefix.length);
  return (request, response) => {
    try {
      const url = request.url as string;
      const mount = longestFirst.find(({ prefix, accepts }) => url.startsWith(prefix) && (accepts?.(request) ?? true));
      if (!mount) throw new ApiError(404, 'Not Found');
      const handling = mount.handle(request, response);
      if (handling) running.add(handling.catch((error) => refuse(log, response, error)));
    } catch (error) {
      refuse(log, response, error);
    }
  };
}

/** The main listener also answers for the host names of delivery and S3, so that a proxy needs one upstream. */
function originByHost({ baseUrl, portalUrl, deliveryUrl, s3Url }: Settings): (request: IncomingMessage) => Origin {
  const [base, portal, delivery, s3] = [baseUrl, portalUrl, deliveryUrl, s3Url].map((url) => new URL(url).hostname);
  return (request) => {
    const host = request.headers.host?.toLowerCase().replace(/:\d+$/, '');
    if (host === base || host === portal) return 'base';
    if (host === delivery) return 'delivery';
    return s3 !== base && (host === s3 || host?.endsWith(`.${s3}`)) ? 's3' : 'base';
  };
}
