import type { IncomingMessage, ServerResponse } from 'node:http';
import { publicWidgetOperations as operations } from '../../../../contract/public-widgets.js';
import { fail } from '../../../http/errors.js';
import { requireRate } from '../../../http/rate-limit.js';
import { type Route, route } from '../../../http/route.js';
import { minute } from '../../../platform/clock.js';
import type { Services } from '../../feature.js';
import { findTargetBucket, sizeLimitOf } from '../candidates/index.js';
import { toWidget } from './queries.js';
import { completeSession, readSession, startSession, type WidgetRequest } from './sessions.js';

const sessionRate = { name: 'widget-session', limit: 120, window: minute };

interface Call {
  params: { public_key: string };
  request: IncomingMessage;
  response: ServerResponse;
}

/** Only a listed origin may read the answer, refusals included. */
async function admit({ db }: Services, { params, request, response }: Call): Promise<WidgetRequest> {
  response.setHeader('Vary', 'Origin');
  const query = db.read.selectFrom('widgets').selectAll().where('public_key', '=', params.public_key);
  const widget = (await query.executeTakeFirst()) ?? fail(404, 'Widget not found');
  const { origin = '' } = request.headers;
  if (!toWidget(widget).allowedOrigins.includes(origin)) fail(403, 'This origin is not allowed to use the widget');
  response.setHeader('Access-Control-Allow-Origin', origin);
  return widget.is_active ? { widget, origin } : fail(403, 'The widget is not active');
}

const tokenOf = ({ request }: Call): string => /^Bearer +(\S+)$/i.exec(request.headers.authorization ?? '')?.[1] ?? '';

export const publicWidgetRoutes = (services: Services): Route[] => [
  route(operations.getPublicWidget, async (call) => {
    const { widget } = await admit(services, call);
    const { mode, acceptedTypes, maxBytes, buttonText, theme } = toWidget(widget);
    const bucket = await findTargetBucket(services.db.read, widget.file_id, widget.bucket_id);
    return { mode, acceptedTypes, maxBytes: Math.min(maxBytes, sizeLimitOf(bucket)), buttonText, theme };
  }),
  route(operations.initializeWidgetUpload, async (call) => {
    const visit = await admit(services, call);
    const address = services.clients.subjectOf(call.request);
    requireRate(await services.limiter.hit(sessionRate, address));
    return startSession(services, visit, address, call.body);
  }),
  route(operations.getWidgetSession, async (call) => readSession(services, await admit(services, call), tokenOf(call))),
  route(operations.completeWidgetUpload, async (call) =>
    completeSession(services, await admit(services, call), tokenOf(call)),
  ),
];
