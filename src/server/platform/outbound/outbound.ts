import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import { isIP, type LookupFunction } from 'node:net';
import { second } from '../clock.js';
import { errorCode, errorMessage } from '../errors.js';
import { MiB } from '../sizes.js';
import { OutboundResponse } from './response.js';
import { bareHostOf, isAllowed, isPublicAddress, OutboundError, urlProblem } from './rules.js';

/** A cookie jar. Each redirect is asked for with the cookies of its own address. */
export interface Cookies {
  headerFor(url: string): string;
  keep(url: string, setCookie: string): void;
}

export interface OutboundOptions {
  method?: string;
  headers?: Record<string, string>;
  body?: string | Buffer | undefined;
  /** For the whole exchange, the answer's body included; 10 seconds unless given, and none if infinite. */
  timeout?: number;
  /** Of the answer's body; 1 MiB unless given. */
  maxBytes?: number;
  /** How many redirects a GET or HEAD follows, each checked afresh; none unless given. */
  redirects?: number;
  /** Also take public `http:` addresses. */
  plainHttp?: boolean;
  cookies?: Cookies;
  signal?: AbortSignal | undefined;
}

/** Gives the addresses of a host name. */
export type Resolve = (hostname: string) => Promise<string[]>;

const systemResolve: Resolve = async (hostname) =>
  (await lookup(hostname, { all: true })).map(({ address }) => address);
const redirectStatuses = [301, 302, 303, 307, 308];
const pooling = { keepAlive: true, timeout: 4 * second };

/** The one client for URLs that users give. It connects only to addresses that it has checked. */
export class Outbound {
  readonly #agents = { http: new http.Agent(pooling), https: new https.Agent(pooling) };

  constructor(
    private readonly allowHosts: readonly string[],
    private readonly resolve: Resolve = systemResolve,
  ) {}

  /** What is wrong with a URL as it is written; null if nothing. It touches no network. */
  problemWith(url: string, { plainHttp }: Pick<OutboundOptions, 'plainHttp'> = {}): string | null {
    return urlProblem(url, { allowHosts: this.allowHosts, plainHttp });
  }

  /** Resolves the host, without connecting. It throws an `OutboundError` unless every address may be reached. */
  async addressesOf(text: string, options: Pick<OutboundOptions, 'plainHttp'> = {}): Promise<string[]> {
    const problem = this.problemWith(text, options);
    if (problem) throw new OutboundError('refused', problem);
    const url = new URL(text);
    const host = bareHostOf(url);
    const addresses = isIP(host) ? [host] : await this.resolve(host).catch(() => []);
    if (addresses.length === 0) throw new OutboundError('unreachable', `The host name ${host} does not resolve`);
    if (isAllowed(url, this.allowHosts) || addresses.every(isPublicAddress)) return addresses;
    throw new OutboundError('refused', `${host} is not a public address`);
  }

  /** Resolves once the headers are in, whatever the status. It throws an `OutboundError`, or the signal's reason. */
  async request(first: string, options: OutboundOptions = {}): Promise<OutboundResponse> {
    const { timeout = 10 * second, maxBytes = MiB, redirects = 0, method = 'GET' } = options;
    const deadline = Number.isFinite(timeout) ? AbortSignal.timeout(timeout) : undefined;
    const signal =
      deadline && options.signal ? AbortSignal.any([deadline, options.signal]) : (deadline ?? options.signal);
    const explain = (error: unknown): unknown => {
      if (error instanceof OutboundError) return error;
      if (options.signal?.aborted) return options.signal.reason;
      if (deadline?.aborted) return new OutboundError('timeout', `No complete answer in ${timeout / second} seconds`);
      return new OutboundError('unreachable', `The request failed: ${errorCode(error) ?? errorMessage(error)}`, error);
    };
    const follows = redirects > 0 && (method === 'GET' || method === 'HEAD');
    try {
      for (let [url, left] = [first, redirects]; ; left--) {
        const message = await this.#send(url, options, signal);
        const response = new OutboundResponse(url, message, maxBytes, explain);
        for (const cookie of response.headers['set-cookie'] ?? []) options.cookies?.keep(url, cookie);
        const { location } = response.headers;
        if (!follows || !location || !redirectStatuses.includes(response.status)) return response;
        response.discard();
        if (left === 0) throw new OutboundError('unreachable', `More than ${redirects} redirects`);
        // Node reads headers as Latin-1; browsers read this one as UTF-8.
        url = new URL(Buffer.from(location, 'latin1').toString(), url).href;
      }
    } catch (error) {
      throw explain(error);
    }
  }

  async #send(url: string, options: OutboundOptions, signal: AbortSignal | undefined): Promise<IncomingMessage> {
    const problem = this.problemWith(url, options);
    if (problem) throw new OutboundError('refused', problem);
    // The socket gets the very addresses that were checked, so a name cannot change its answer in between.
    const checkedLookup: LookupFunction = (_host, { all }, done) =>
      void this.addressesOf(url, options).then(
        (found) => {
          const [first = ''] = found;
          done(null, all ? found.map((address) => ({ address, family: isIP(address) })) : first, isIP(first));
        },
        (error) => done(error, ''),
      );
    const secure = new URL(url).protocol === 'https:';
    const cookie = options.cookies?.headerFor(url);
    const request = (secure ? https : http).request(url, {
      method: options.method,
      headers: { 'User-Agent': 'Holdfast/1.0', ...(cookie && { Cookie: cookie }), ...options.headers },
      agent: this.#agents[secure ? 'https' : 'http'],
      lookup: checkedLookup,
      signal,
    });
    // After the headers, a failure reaches the reader of the body instead.
    request.on('error', () => {}).end(options.body);
    return (await once(request, 'response', { signal }))[0];
  }
}
