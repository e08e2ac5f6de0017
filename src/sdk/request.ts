import { ApiError, HoldfastError, NetworkError } from './errors.js';
import { inNode } from './node.js';
import { defaultRetryPolicy, type RetryPolicy, withRetries } from './retry.js';
import type { CallOptions } from './routes.js';
import { markTimestampsAsUtc } from './timestamps.js';

/** A function is asked anew for each request. */
type Current = string | null | undefined | (() => string | null | undefined);

export interface ClientOptions {
  /** Such as `https://files.example.com`. In a page served from there, `''` will do. */
  baseUrl: string;
  /** Keep it out of browsers. */
  apiKey?: Current;
  /** A person's session token, in place of a key. With neither, only public routes answer. */
  token?: Current;
  /** Needed with the token of a person who has several workspaces. */
  workspaceId?: Current;
  retry?: Partial<RetryPolicy>;
  fetch?: typeof fetch;
}

export interface UntypedOptions extends CallOptions {
  params?: Record<string, unknown>;
  query?: unknown;
  body?: unknown;
  raw?: boolean;
}

export const placeholders = /\{(\w+)\}/g;

function fillPath(path: string, params: Record<string, unknown> = {}): string {
  return path.replace(placeholders, (_placeholder, name: string) => {
    const value = String(params[name] ?? '');
    // Any of these would address another route: deleting one file from the trash would empty it.
    if (['', '.', '..'].includes(value)) throw new TypeError(`${name} is missing or not valid`);
    return encodeURIComponent(value);
  });
}

export function queryString(query: unknown): string {
  const search = new URLSearchParams();
  for (const [name, value] of Object.entries(query ?? {})) {
    for (const item of [value ?? []].flat()) search.append(name, String(item));
  }
  return search.toString() && `?${search}`;
}

export function headersFor(client: ClientOptions, own: CallOptions['headers']): Headers {
  const read = (value: Current) => (typeof value === 'function' ? value() : value);
  const [apiKey, token, workspaceId] = [client.apiKey, client.token, client.workspaceId].map(read);
  const headers = new Headers(own);
  if (!headers.has('authorization') && !headers.has('x-api-key')) {
    if (apiKey) headers.set('x-api-key', apiKey);
    else if (token) headers.set('authorization', `Bearer ${token}`);
  }
  if (workspaceId && !headers.has('x-workspace-id')) headers.set('x-workspace-id', workspaceId);
  return headers;
}

const isBytes = (body: unknown): boolean =>
  body instanceof Blob || body instanceof ArrayBuffer || ArrayBuffer.isView(body);

export const retryPolicyOf = (client: ClientOptions, call: CallOptions): RetryPolicy => ({
  ...defaultRetryPolicy,
  ...client.retry,
  ...call.retry,
});

/** One try. It gives a successful response, and throws a typed error otherwise. */
export async function send(client: ClientOptions, url: string, init: RequestInit): Promise<Response> {
  const response = await (client.fetch ?? fetch)(url, init).catch((cause) => {
    throw new NetworkError(url, cause);
  });
  if (response.ok || (init.redirect === 'manual' && response.headers.has('location'))) return response;
  throw new ApiError(response.status, response.headers, await response.text().catch(() => ''));
}

async function readJson(url: string, response: Response): Promise<unknown> {
  const text = await response.text().catch((cause) => {
    throw new NetworkError(url, cause);
  });
  try {
    return text === '' ? undefined : markTimestampsAsUtc(JSON.parse(text));
  } catch (cause) {
    throw new HoldfastError('The answer is not JSON. Is the base URL that of a Holdfast server?', { cause });
  }
}

export const urlOf = (client: ClientOptions, path: string, { params, query }: UntypedOptions): string =>
  client.baseUrl.replace(/\/+$/, '') + fillPath(path, params) + queryString(query);

export async function callRoute(client: ClientOptions, route: string, options: UntypedOptions = {}): Promise<unknown> {
  const [method = '', path = ''] = route.split(' ');
  const { body, signal } = options;
  const url = urlOf(client, path, options);
  const headers = headersFor(client, options.headers);
  if (body !== undefined && !headers.has('content-type')) {
    headers.set('content-type', isBytes(body) ? 'application/octet-stream' : 'application/json');
  }
  const init = { method, headers, signal, body: isBytes(body) ? (body as Blob) : JSON.stringify(body) };
  // Unlike `Authorization`, fetch would carry a key along to wherever a redirect leads.
  const redirect = inNode && headers.has('x-api-key') ? 'manual' : 'follow';
  const repeatable = method === 'GET' || headers.has('idempotency-key');
  return withRetries(retryPolicyOf(client, options), { repeatable, signal }, async () => {
    const response = await send(client, url, { ...init, redirect });
    if (response.ok) return options.raw ? response : readJson(url, response);
    await response.body?.cancel();
    const target = new URL(response.headers.get('location') ?? '', url);
    if (options.raw) return send(client, target.href, { signal });
    throw new HoldfastError(`The server redirects to ${target.origin}. If that is Holdfast, use it as the base URL.`);
  });
}
