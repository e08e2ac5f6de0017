import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Logger } from '../platform/log.js';
import type { ApiError } from './errors.js';
import { escapeHtml } from './html.js';
import { requestIdOf } from './request-id.js';
import { prepareErrorResponse, sendError } from './respond.js';

const policy = "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'";
const style =
  ':root{color-scheme:light dark}body{font:1rem/1.5 system-ui,sans-serif;max-width:30rem;margin:20vh auto 0;padding:1rem}' +
  'h1{font-size:1.5rem;line-height:1.25}p{overflow-wrap:anywhere}small{opacity:.7}';
/** How often the page of a file that is being scanned reloads. */
const reloadSeconds = 15;

/** Browsers name HTML first for a page, and not at all for a picture. So does Java's client, but with `image/gif` next. */
const wantsPage = ({ method, headers }: IncomingMessage): boolean =>
  (method === 'GET' || method === 'HEAD') && /^text\/html\s*($|,(?! image\/gif))/i.test(headers.accept ?? '');

/** It goes by the refusal and by the visitor's own URL, so the page tells nothing that the JSON keeps back. */
function explain({ status, message }: ApiError, url: string): [title: string, advice: string] {
  const askAgain = 'Ask the person who sent it for a new one.';
  if (status === 403 && message.includes('infected'))
    return ['This file is blocked', 'A scan found malware in it. Tell the person who sent you the link.'];
  if (status === 403 && message === 'Forbidden' && !/[?&]token=/.test(url))
    return ['This file is private', 'Ask its owner for a link that opens it.'];
  if (status === 403 && /^(Forbidden|The link)/.test(message))
    return ['This link does not work any more', `It has expired, was withdrawn, or was not copied whole. ${askAgain}`];
  if (status === 404 || status === 410)
    return ['There is no file here', `It may have been deleted, or the link was not copied whole. ${askAgain}`];
  if (status === 423)
    return [
      'This file is being scanned',
      'It opens once it has passed a check for malware. This page tries again by itself.',
    ];
  if (status === 429)
    return ['This file cannot be sent just now', 'A limit on downloads has been reached. Try again later.'];
  if (status === 451)
    return ['This file is not available in your region', 'Its owner has limited where it can be opened.'];
  if (status >= 500) return ['This file cannot be sent just now', 'The server has a problem. Try again later.'];
  return ['This link cannot be opened', message];
}

function sendPage(log: Logger, response: ServerResponse, error: unknown): void {
  const { req: request } = response;
  const refusal = prepareErrorResponse(log, response, error);
  if (!refusal) return;
  const requestId = requestIdOf(request);
  const [title, advice] = explain(refusal, request.url ?? '').map(escapeHtml);
  const page =
    '<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">' +
    `<title>${title}</title><style>${style}</style><main><h1>${title}</h1><p>${advice}</p>` +
    `<p><small>Error ${refusal.status}, request ${escapeHtml(requestId)}</small></p></main></html>`;
  response.writeHead(refusal.status, {
    'Content-Type': 'text/html; charset=utf-8',
    'Content-Length': Buffer.byteLength(page),
    'Cache-Control': 'no-store',
    'Content-Security-Policy': policy,
    'X-Content-Type-Options': 'nosniff',
    'X-Request-Id': requestId,
    ...(refusal.status === 423 && { Refresh: reloadSeconds }),
    ...refusal.headers,
  });
  response.end(page);
}

/** Like `sendError`, but a person who opened a link in a browser gets a page with the same status. */
export function sendLinkError(log: Logger, response: ServerResponse, error: unknown): void {
  if (wantsPage(response.req)) sendPage(log, response, error);
  else sendError(log, response, error);
}
