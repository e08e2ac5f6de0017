import type { IncomingMessage, ServerResponse } from 'node:http';
import { ApiError } from '../../../http/errors.js';
import { sendLinkError } from '../../../http/refusal-page.js';
import type { Mount } from '../../../http/route.js';
import { sendRepresentation } from '../../../http/send-bytes.js';
import { MiB } from '../../../platform/sizes.js';
import { deliveryGate } from '../../core/access/index.js';
import { LinkCache, linkFeed, maxLinkLag } from '../../core/link-changes/index.js';
import { deliveryMeter } from '../../core/plans/index.js';
import type { Services } from '../../feature.js';
import { requireAccess, tokenGrantsAccess } from '../signed-links/index.js';
import { ImagePage } from './image-page.js';
import { linkKey, tokenOf, visitorKey } from './link-key.js';
import { allowAnyOrigin, answerOtherMethod, isGetOrHead } from './methods.js';
import { type DeliveryRecord, deliveryObservers } from './observe.js';
import { Playlist } from './playlist.js';
import { type MissingAsset, type Outcome, type Resolution, resolveLink } from './resolve-link.js';

const bounds = { maxBytes: 64 * MiB, entryBytes: 1400 };

const notFound = () => new ApiError(404, 'Asset not found');

/** The hot path. A warm request for a small public file meets no promise, no query and no file. */
export function serveLinks(services: Services): Mount[] {
  const resolutions = new LinkCache(services, (key, validity) => resolveLink(services, key, validity), bounds);
  const feed = linkFeed(services);
  const gate = deliveryGate(services);
  const meter = deliveryMeter(services);
  const observers = deliveryObservers(services);

  function deliver(
    response: ServerResponse,
    resolution: Resolution,
    tally: DeliveryRecord,
    isRetry = false,
  ): Promise<void> | undefined {
    const { req: request } = response;
    const count = (sent: number) => {
      tally.bytes += sent;
      meter.add(resolution.workspaceId, sent);
    };
    const send = (outcome: Outcome): Promise<void> | undefined => {
      if (outcome instanceof ApiError) throw outcome;
      if (outcome instanceof ImagePage || outcome instanceof Playlist) {
        return void outcome.send(response, resolution.guard ? tokenOf(request) : undefined, count);
      }
      // Of the requests that shared a render, the first is charged with it.
      tally.rendered = outcome.rendered;
      outcome.rendered = false;
      return sendRepresentation(services.blobs, response, outcome, count);
    };
    const prepare = () => resolution.prepare(services.clients.subjectOf(request));
    // A file may change during a long render. Its old bytes, sent after the CDN's last purge, would stay there.
    const prepareAndSend = async (): Promise<void> => {
      const began = performance.now();
      const outcome = await prepare();
      if (isRetry || outcome instanceof ApiError || performance.now() - began < maxLinkLag) return send(outcome);
      const latest = await resolveAgain(request);
      return latest === resolution ? send(outcome) : deliver(response, latest, tally, true);
    };
    const proceed = (refusal: ApiError | undefined): Promise<void> | undefined => {
      if (refusal) throw refusal;
      const { guard, outcome } = resolution;
      if (guard) return requireAccess(services, tokenOf(request), resolution, guard).then(prepare).then(send);
      return outcome ? send(outcome) : prepareAndSend();
    };
    const verdict = gate.checkVisitor(request, resolution.workspaceId);
    return verdict instanceof Promise ? verdict.then(proceed) : proceed(verdict);
  }

  async function resolveForVisitor(request: IncomingMessage, resolution: Resolution) {
    const token = tokenOf(request);
    const isHolder = token !== undefined && (await tokenGrantsAccess(services, token, resolution));
    return resolutions.get(visitorKey(request, isHolder ? 'holder' : 'public'));
  }

  async function resolveAgain(request: IncomingMessage): Promise<Resolution> {
    let subject = await resolutions.get(linkKey(request));
    if (subject?.workspaceId && subject.dependsOnVisitor) subject = await resolveForVisitor(request, subject);
    if (!subject || subject.workspaceId === null) throw notFound();
    return subject;
  }

  function answer(
    response: ServerResponse,
    began: number,
    subject: Resolution | MissingAsset | undefined,
  ): Promise<void> | void {
    if (!subject) throw notFound();
    if (subject.workspaceId !== null && subject.dependsOnVisitor) {
      return resolveForVisitor(response.req, subject).then((found) => answer(response, began, found));
    }
    const tally = { request: response.req, subject, status: 0, bytes: 0, rendered: false, milliseconds: 0 };
    const finish = (error?: unknown) => {
      if (error) sendLinkError(services.log, response, error);
      tally.status = response.statusCode;
      tally.milliseconds = performance.now() - began;
      for (const observe of observers) observe(tally);
    };
    if (subject.workspaceId === null) return finish(notFound());
    let sending: Promise<void> | undefined;
    try {
      sending = deliver(response, subject, tally);
    } catch (error) {
      return finish(error);
    }
    return sending ? sending.then(finish, finish) : finish();
  }

  function resolve(response: ServerResponse, began: number) {
    const resolution = resolutions.get(linkKey(response.req));
    if (resolution instanceof Promise) return resolution.then((found) => answer(response, began, found));
    return answer(response, began, resolution);
  }

  const handle: Mount['handle'] = (request, response) => {
    if (!isGetOrHead(request)) return answerOtherMethod(request, response);
    const began = performance.now();
    // Only public links may lag behind another node: a revoked token must fail from the next request.
    if (request.url?.includes('token=')) return feed.whenCurrent().then(() => resolve(response, began));
    return resolve(response, began);
  };
  const handleStream: Mount['handle'] = (request, response) => {
    allowAnyOrigin(response);
    return handle(request, response);
  };
  return [
    { origin: 'delivery', prefix: '/a/', handle },
    { origin: 'delivery', prefix: '/b/', handle },
    { origin: 'delivery', prefix: '/v/', handle: handleStream },
  ];
}
