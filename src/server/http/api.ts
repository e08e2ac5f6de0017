import type { IncomingMessage, ServerResponse } from 'node:http';
import Fastify, { type FastifyRequest } from 'fastify';
import type { z } from 'zod';
import type { Operation } from '../../contract/operation.js';
import type { Logger } from '../platform/log.js';
import { MiB } from '../platform/sizes.js';
import { ApiError, validationError } from './errors.js';
import { bodyOf, parseJsonBody, readBody, requireStorable } from './request-body.js';
import { requestIdOf } from './request-id.js';
import { sendError, sendJson } from './respond.js';
import type { Authorize, Mount, Route } from './route.js';

const jsonBodyLimit = MiB;

/** How often this process has given each answer, by method, route and status with spaces between. */
export const apiAnswers = new Map<string, number>();

/** The management API. Each request is authorised, then validated, then handled, so strangers cost no parsing. */
export async function createApi(routes: Route[], authorize: Authorize, log: Logger): Promise<Mount> {
  const app = Fastify({
    routerOptions: { ignoreTrailingSlash: true, maxParamLength: 1024 },
    frameworkErrors: (_error, _request, reply) => sendError(log, reply.raw, new ApiError(400, 'The URL is not valid')),
  });
  // Bodies are read in `answer`, after the access check.
  app.removeAllContentTypeParsers();
  app.addContentTypeParser('*', (_request, _payload, done) => done(null));
  app.setNotFoundHandler((_request, reply) => sendError(log, reply.hijack().raw, new ApiError(404, 'Not Found')));
  app.setErrorHandler((error: Error & { statusCode?: number }, _request, reply) => {
    sendError(log, reply.hijack().raw, error.statusCode ? new ApiError(error.statusCode, error.message) : error);
  });

  for (const route of routes) {
    const { method, path } = route.operation;
    const url = path.replace(/\{(\w+)\}/g, ':$1');
    if (route.operation.crossOrigin)
      app.options(url, (request, reply) => preflight(method, request.raw, reply.hijack().raw));
    app.route({
      method,
      url,
      handler(request, reply) {
        const response = reply.hijack().raw;
        const began = performance.now();
        response.setHeader('X-Request-Id', requestIdOf(request.raw));
        // Silence while the server works, as on deleting a large bucket, is not the caller's idleness.
        response.on('timeout', () => {
          if (!request.raw.complete || response.headersSent) response.destroy();
        });
        void answer(route, authorize, request, response)
          .catch((error) => sendError(log, response, error))
          .then(() => {
            const labels = `${method} ${path} ${response.statusCode}`;
            apiAnswers.set(labels, (apiAnswers.get(labels) ?? 0) + 1);
            // The route's pattern, not the URL, which may hold a token.
            const ms = Math.round(performance.now() - began);
            log.info(
              { requestId: requestIdOf(request.raw), method, route: path, status: response.statusCode, ms },
              'request',
            );
          });
      },
    });
  }
  await app.ready();
  return { origin: 'base', prefix: '/api/', handle: (request, response) => app.routing(request, response) };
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
  parsed: FastifyRequest,
  response: ServerResponse,
): Promise<void> {
  const { operation } = route;
  const request = parsed.raw;
  const caller = await authorize(operation, request, response);
  const [params, query] = [lowerIds(parsed.params as Record<string, string>), parsed.query as object];
  for (const [name, value] of [...Object.entries(params), ...Object.entries(query)])
    requireStorable(name, String(value));
  const result = await route.handle({
    caller,
    params,
    query: operation.query && validate(operation.query, query, 'query'),
    body: await bodyFor(operation, request, response),
    header: (name: string) => request.headers[name]?.toString(),
    request,
    response,
  } as never);
  if (response.headersSent) return;
  if (operation.response) sendJson(response, operation.status ?? 200, result);
  else response.writeHead(operation.status ?? 204).end();
}

/** Some platforms print UUIDs in capitals. */
function lowerIds(params: Record<string, string>): Record<string, string> {
  for (const [name, value] of Object.entries(params))
    if (name.endsWith('_id') && /^[0-9a-f-]{36}$/i.test(value)) params[name] = value.toLowerCase();
  return params;
}

async function bodyFor({ body }: Operation, request: IncomingMessage, response: ServerResponse): Promise<unknown> {
  if (body === undefined) return undefined;
  if (body === 'bytes') return bodyOf(request, response);
  return validate(body, parseJsonBody(await readBody(request, response, jsonBodyLimit)), 'body');
}

function validate(schema: z.ZodType, value: unknown, place: string): unknown {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const problems = result.error.issues
    .slice(0, 3)
    .map((issue) => `${[place, ...issue.path].join('.')}: ${issue.message}`);
  throw validationError(problems.join('; '));
}
