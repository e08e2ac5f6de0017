import { discardBody } from '../../../http/request-body.js';
import { sendJson } from '../../../http/respond.js';
import type { Mount, Origin } from '../../../http/route.js';
import type { Feature, Services } from '../../feature.js';

/** A request as it arrived, after any proxies. */
export interface ProbeResult {
  origin: Origin;
  host: string;
  port: number;
  peer: string;
  isPeerTrusted: boolean;
  forwardedFor: string;
}

/** Only holders of the install's secret know the path, so it tells strangers nothing and hides no object's key. */
export const probePath = ({ secrets }: Services): string =>
  `/.well-known/holdfast-doctor/${secrets.sign('proxy probe', 'path')}`;

const probeOn = (services: Services, origin: Origin): Mount => ({
  origin,
  prefix: probePath(services),
  handle(request, response) {
    const { headers, socket } = request;
    discardBody(request);
    sendJson(response, 200, {
      origin,
      host: headers.host ?? '',
      port: socket.localPort ?? 0,
      peer: socket.remoteAddress?.replace(/^::ffff:/, '') ?? '',
      isPeerTrusted: services.clients.isFromProxy(request),
      forwardedFor: String(headers['x-forwarded-for'] ?? ''),
    } satisfies ProbeResult);
  },
});

/** Tells `holdfast doctor` what became of its requests on the way. */
export const proxyProbe = (services: Services): Feature => ({
  mounts: (['base', 'delivery', 's3'] as const).map((origin) => probeOn(services, origin)),
});
