import type { IncomingMessage } from 'node:http';
import { portalOperations as operations } from '../../../../contract/portals.js';
import { requireRate } from '../../../http/rate-limit.js';
import { type Route, route } from '../../../http/route.js';
import { minute } from '../../../platform/clock.js';
import type { RateRule } from '../../../platform/rate-limits/index.js';
import { deliveryGate } from '../../core/access/index.js';
import type { Services } from '../../feature.js';
import { countActivity } from './activity.js';
import { admit, unlock } from './admit.js';
import { resolveBranding, toCollection, toItem } from './present.js';
import { listShownItems } from './queries.js';
import { sendArchive } from './send-archive.js';
import { sendItem } from './send-item.js';

const readsPerClient: RateRule = { name: 'collection-read', limit: 600, window: minute };

export function portalRoutes(services: Services): Route[] {
  async function admitToBytes(request: IncomingMessage, slug: string, token: string | undefined) {
    const { collection } = await admit(services, slug, token);
    const refusal = await deliveryGate(services).checkVisitor(request, collection.workspace_id);
    if (refusal) throw refusal;
    return collection;
  }

  return [
    route(operations.unlockPortal, ({ request, params, body }) =>
      unlock(services, request, params.slug, body.password),
    ),
    route(operations.getPortal, async ({ request, params, query }) => {
      requireRate(services.limiter.hitLocal(readsPerClient, services.clients.subjectOf(request)));
      const { collection, workspace } = await admit(services, params.slug, query.access);
      const items = await listShownItems(services.db.read, collection.id);
      const views = query.count && request.method === 'GET' ? 1 : 0;
      if (views) await countActivity(services, collection.id, { views });
      return {
        ...toCollection(services, workspace, collection, items.length),
        viewCount: collection.view_count + views,
        branding: resolveBranding(services, workspace, collection),
        items: items.map((item, position) => toItem(collection, item, position)),
      };
    }),
    route(operations.previewPortalItem, async ({ request, response, params, query: { access, ...options } }) =>
      sendItem(services, response, await admitToBytes(request, params.slug, access), params.item_id, options),
    ),
    route(operations.downloadPortalItem, async ({ request, response, params, query }) => {
      const collection = await admitToBytes(request, params.slug, query.access);
      await sendItem(services, response, collection, params.item_id, { download: true });
    }),
    route(operations.downloadPortalArchive, async ({ request, response, params, query }) =>
      sendArchive(services, response, await admitToBytes(request, params.slug, query.access)),
    ),
  ];
}
