import type { IncomingMessage, ServerResponse } from 'node:http';
import { ApiError, fail } from '../../http/errors.js';
import { sendError } from '../../http/respond.js';
import type { Mount } from '../../http/route.js';
import { sendRepresentation } from '../../http/send-bytes.js';
import { FreshCache } from '../../platform/db/index.js';
import { deliveryGate } from '../access/index.js';
import type { Services } from '../feature.js';
import { deliveryMeter } from '../plans/index.js';
import { tokenOpens } from '../signed-links/index.js';
import { linkKey, tokenOf } from './link-key.js';
import { answerOtherMethod, wantsBytes } from './methods.js';
import { deliveryObservers } from './observe.js';
import { type Outcome, type Resolution, resolveLink } from './resolve-link.js';
import { Showcase } from './showcase.js';

/** The hot path. A warm request for a small public file meets no promise, no query and no file. */
export function serveLinks(services: Services): Mount[] {
  const resolutions = new FreshCache(services.db, (key) => resolveLink(services, key));
  const [gate, meter, observers] = [deliveryGate(services), deliveryMeter(services), deliveryObservers(services)];

  async function requireToken(request: IncomingMessage, resolution: Resolution): Promise<void> {
    const token = tokenOf(request);
    if (!token || !(await tokenOpens(services, token, resolution))) fail(403, 'Forbidden');
  }

  function answer(
    request: IncomingMessage,
    response: ServerResponse,
    began: number,
    resolution: Resolution | undefined,
  ) {
    if (!resolution) throw new ApiError(404, 'Asset not found');
    let bytes = 0;
    let rendered = false;
    const count = (sent: number) => {
      bytes += sent;
      meter.add(resolution.workspaceId, sent);
    };
    const send = (outcome: Outcome): Promise<void> | undefined => {
      if (outcome instanceof ApiError) throw outcome;
      if (outcome instanceof Showcase)
        return void outcome.send(response, resolution.needsToken ? tokenOf(request) : undefined);
      // Of the requests that shared a render, the first is charged with it.
      rendered = outcome.rendered;
      outcome.rendered = false;
      return sendRepresentation(services.blobs, response, outcome, count);
    };
    const finish = (error?: unknown) => {
      if (error) sendError(services.log, response, error);
      const milliseconds = performance.now() - began;
      for (const observe of observers) {
        observe({ request, subject: resolution, status: response.statusCode, bytes, rendered, milliseconds });
      }
    };
    const proceed = (refusal: ApiError | undefined): Promise<void> | undefined => {
      if (refusal) throw refusal;
      if (resolution.needsToken) return requireToken(request, resolution).then(resolution.prepare).then(send);
      return resolution.outcome ? send(resolution.outcome) : resolution.prepare().then(send);
    };
    let sending: Promise<void> | undefined;
    try {
      const verdict = gate.checkVisitor(request, resolution.workspaceId);
      sending = verdict instanceof Promise ? verdict.then(proceed) : proceed(verdict);
    } catch (error) {
      return finish(error);
    }
    return sending ? sending.then(finish, finish) : finish();
  }

  const handle: Mount['handle'] = (request, response) => {
    if (!wantsBytes(request)) return answerOtherMethod(request, response);
    const began = performance.now();
    const resolution = resolutions.get(linkKey(request));
    if (resolution instanceof Promise) return resolution.then((found) => answer(request, response, began, found));
    return answer(request, response, began, resolution);
  };
  return ['/a/', '/b/'].map((prefix) => ({ origin: 'delivery', prefix, handle }));
}
