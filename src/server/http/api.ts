import type { IncomingMessage, ServerResponse } from 'node:http';
import createRouter from 'find-my-way';
import type { z } from 'zod';
import type { Operation } from '../../contract/operation.js';
import type { Logger } from '../platform/log.js';
import type { ClientResolver } from '../platform/rate-limits/index.js';
import { MiB } from '../platform/sizes.js';
import { requireUsableSize } from './body-bounds.js';
import { ApiError, validationError } from './errors.js';
import { type Input, refuseIgnoredProtections, unexpectedBody } from './ignored-protections.js';
import { bodyOf, parseJsonBody, readBody, requireStorable } from './request-body.js';
import { requestIdOf } from './request-id.js';
import { sendError, sendJson } from './respond.js';
import type { Authorize, Mount, Route } from './route.js';

const jsonBodyLimit = MiB;

/** How often this process has given each answer, by method, route and status with spaces between. */
export const apiResponseCounts = new Map<string, number>();

/** What the log says of who asked, and of why they were refused. */
interface RequestFacts {
  client: string;
  userId?: string | undefined;
  keyId?: string | undefined;
  workspaceId?: string;
  cause?: string;
}

/** The management API. Each request is authorised, then validated, then handled, so strangers cost no parsing. */
export function createApi(
  routes: Route[],
  authorize: Authorize,
  { log, clients }: { log: Logger; clients: ClientResolver },
): Mount {
  const refuseUrl = (_path: string, _request: IncomingMessage, response: ServerResponse) =>
    sendError(log, response, new ApiError(400, 'The URL is not valid'));
  const router = createRouter({
    ignoreTrailingSlash: true,
    maxParamLength: 1024,
    onBadUrl: refuseUrl,
    onMaxParamLength: refuseUrl,
    defaultRoute: (_request, response) => sendError(log, response, new ApiError(404, 'Not Found')),
  });

  for (const route of routes) {
    const { method, path, crossOrigin } = route.operation;
    const pattern = path.replace(/\{(\w+)\}/g, ':$1');
    if (crossOrigin) router.options(pattern, (request, response) => preflight(method, request, response));
    router.on(method === 'GET' ? ['GET', 'HEAD'] : method, pattern, (request, response, params, _store, query) => {
      const began = performance.now();
      response.setHeader('X-Request-Id', requestIdOf(request));
      // Silence while the server works, as on deleting a large bucket, is not the caller's idleness.
      response.on('timeout', () => {
        if (!request.complete || response.headersSent) response.destroy();
      });
      const facts: RequestFacts = { client: clients.addressOf(request) };
      void answer(route, authorize, response, lowerIds(params as Record<string, string>), query, facts)
        .catch((error) => {
          if (error instanceof ApiError) facts.cause = error.message;
          sendError(log, response, error);
        })
        .then(() => recordAnswer(log, route.operation, response, began, facts));
    });
  }
  return { origin: 'base', prefix: '/api/', handle: (request, response) => router.lookup(request, response) };
}

function recordAnswer(
  log: Logger,
  { method, path }: Operation,
  response: ServerResponse,
  began: number,
  facts: RequestFacts,
): void {
  const status = response.statusCode;
  const labels = `${method} ${path} ${status}`;
  apiResponseCounts.set(labels, (apiResponseCounts.get(labels) ?? 0) + 1);
  const ms = Math.round(performance.now() - began);
  // The route's pattern, not the URL, which may hold a token.
  log.info({ requestId: requestIdOf(response.req), method, route: path, status, ms, ...facts }, 'request');
}

function preflight(method: string, request: IncomingMessage, response: ServerResponse): void {
  response
    .writeHead(204, {
      'Access-Control-Allow-Origin': request.headers.origin ?? '*',
      'Access-Control-Allow-Methods': method,
      'Access-Control-Allow-Headers': 'Authorization, Content-Type',
      'Access-Control-Max-Age': '7200',
      Vary: 'Origin',
      'X-Request-Id': requestIdOf(request),
    })
    .end();
}

async function answer(
  route: Route,
  authorize: Authorize,
  response: ServerResponse,
  params: Record<string, string>,
  query: object,
  facts: RequestFacts,
): Promise<void> {
  const { operation } = route;
  const request = response.req;
  const caller = await authorize(operation, request, response);
  facts.userId = caller?.userId ?? undefined;
  facts.keyId = caller?.keyId ?? undefined;
  if (caller && 'workspaceId' in caller) facts.workspaceId = caller.workspaceId;
  for (const [name, value] of [...Object.entries(params), ...Object.entries(query)])
    requireStorable(name, String(value));
  const keptQuery = operation.query && validate(operation.query, query, 'query');
  const body = await bodyFor(operation, request, response);
  if (operation.access.kind === 'workspace') {
    refuseIgnoredProtections(operation, [{ place: 'query', sent: query, kept: keptQuery }, body]);
  }
  const result = await route.handle({
    caller,
    params,
    query: keptQuery,
    body: body.kept,
    header: (name: string) => request.headers[name]?.toString(),
    request,
    response,
  } as never);
  if (response.headersSent || response.destroyed) return;
  if (operation.response) sendJson(response, operation.status ?? 200, result);
  else response.writeHead(operation.status ?? 204).end();
}

/** Some platforms print UUIDs in capitals. */
function lowerIds(params: Record<string, string>): Record<string, string> {
  for (const [name, value] of Object.entries(params))
    if (name.endsWith('_id') && /^[0-9a-f-]{36}$/i.test(value)) params[name] = value.toLowerCase();
  return params;
}

async function bodyFor(
  { body, maxBodyBytes = jsonBodyLimit }: Operation,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<Input> {
  if (body === undefined) return { place: 'body', sent: await unexpectedBody(request, response), kept: undefined };
  if (body === 'bytes') return { place: 'body', sent: undefined, kept: bodyOf(request, response) };
  const json = await readBody(request, response, maxBodyBytes);
  requireUsableSize(json, body);
  const sent = parseJsonBody(json);
  return { place: 'body', sent, kept: validate(body, sent, 'body') };
}

function validate(schema: z.ZodType, value: unknown, place: string): unknown {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const problems = result.error.issues
    .slice(0, 3)
    .map((issue) => `${[place, ...issue.path].join('.')}: ${issue.message}`);
  throw validationError(problems.join('; '));
}
