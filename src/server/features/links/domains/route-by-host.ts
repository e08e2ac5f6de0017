import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http';
import { ApiError } from '../../../http/errors.js';
import { sendLinkError } from '../../../http/refusal-page.js';
import { sendError, sendJson } from '../../../http/respond.js';
import { prepared } from '../../../platform/db/index.js';
import { MiB } from '../../../platform/sizes.js';
import { deliveryGate } from '../../core/access/index.js';
import { LinkCache } from '../../core/link-changes/index.js';
import { perServer, type Services } from '../../feature.js';
import { hostnamePattern, ownHostMatcher } from './hostnames.js';

export const probePrefix = '/.well-known/holdfast/';

/** What only this install can answer to a probe. */
export const proofFor = ({ secrets }: Services, hostname: string, path: string): string =>
  secrets.sign('domain probe', hostname + path);

const verified = prepared((db, { hostname }: { hostname: string }) =>
  db
    .selectFrom('delivery_domains')
    .select('workspace_id')
    .where('hostname', '=', hostname)
    .where('verified_at', 'is not', null),
);

/** The workspace that has verified a host name. */
export const domainOwners = perServer(
  (services) =>
    new LinkCache(
      services,
      async (hostname, validity) => {
        const [domain] = await verified(services.db.read, { hostname });
        if (domain) validity.dependOn(domain.workspace_id);
        return domain?.workspace_id;
      },
      { maxBytes: 2 * MiB, entryBytes: 200 },
    ),
);

/** Hands a verified domain's file links to `delivery`, confined to its workspace, and every other host to `next`. */
export function routeByDomain(services: Services, delivery: RequestListener, next: RequestListener): RequestListener {
  const owners = domainOwners(services);
  const gate = deliveryGate(services);
  const isOwn = ownHostMatcher(services.settings);
  // Nearly every request names the same host as the one before it.
  let lastOrdinaryHost = '';

  function serve(request: IncomingMessage, response: ServerResponse, hostname: string, owner: string | undefined) {
    if (owner === undefined) return next(request, response);
    const url = request.url as string;
    if (url.startsWith(probePrefix)) return sendJson(response, 200, { proof: proofFor(services, hostname, url) });
    if (!/^\/[abv]\//.test(url)) return sendLinkError(services.log, response, new ApiError(404, 'Not Found'));
    gate.confine(request, owner);
    delivery(request, response);
  }

  return (request, response) => {
    const { host = '' } = request.headers;
    if (host === lastOrdinaryHost) return next(request, response);
    const hostname = host.toLowerCase().replace(/\.?(:\d*)?$/, '');
    if (!hostnamePattern.test(hostname) || isOwn(hostname)) {
      lastOrdinaryHost = host;
      return next(request, response);
    }
    const owner = owners.get(hostname);
    if (!(owner instanceof Promise)) return serve(request, response, hostname, owner);
    owner
      .then((found) => serve(request, response, hostname, found))
      .catch((error) => sendError(services.log, response, error));
  };
}
