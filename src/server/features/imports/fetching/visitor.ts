import { setTimeout as sleep } from 'node:timers/promises';
import { CookieJar } from 'tough-cookie';
import { second } from '../../../platform/clock.js';
import type { Cookies, OutboundResponse } from '../../../platform/outbound/index.js';
import type { Services } from '../../feature.js';
import { pauseAskedBy } from './answers.js';
import { fetchRemote, type ReadAnswer, type RemoteRequest } from './fetch-remote.js';

export const maxRedirects = 8;
/** To one site, by one scan or import. */
export const requestsAtOnce = 4;
const maxRetries = 2;
const longestPause = 30 * second;
/** Bounds the memory that a site can make a visitor hold. */
const maxCookieNames = 300;

/** Sites' filters turn away what lacks the headers that every browser sends. */
const browserHeaders = {
  'User-Agent': 'Mozilla/5.0 (compatible; Holdfast/1.0)',
  Accept: '*/*',
  'Accept-Language': 'en, *;q=0.5',
};

export interface VisitRequest extends Omit<RemoteRequest, 'cookies' | 'plainHttp'> {
  /** The page that uses or links the address. */
  referrer?: string | undefined;
  /** Gives a busy site no second try. */
  once?: boolean;
}

/** As browsers do by default, another origin learns only the page's origin. */
function refererFor(url: string, page: string): string {
  const { origin, href } = new URL(page);
  return URL.parse(url)?.origin === origin ? href : `${origin}/`;
}

/** How long a busy site asks to be left alone; undefined for any other answer. */
function pauseFor(response: OutboundResponse): number | undefined {
  if (response.status === 429) return pauseAskedBy(response) ?? 2 * second;
  return response.status === 503 ? pauseAskedBy(response) : undefined;
}

function emptyJar(): Cookies {
  const jar = new CookieJar(undefined, { looseMode: true });
  const names = new Set<string>();
  return {
    headerFor: (url) => jar.getCookieStringSync(url),
    keep(url, cookie) {
      const name = cookie.replace(/=[^;]*|;\s*(expires|max-age)=[^;]*/gi, '');
      if (names.size < maxCookieNames) names.add(name);
      if (names.has(name)) jar.setCookieSync(cookie, url, { ignoreError: true });
    },
  };
}

/** Asks websites as a browser would: with its headers, a `Referer` and the cookies of this one visit. */
export class Visitor {
  readonly #cookies = emptyJar();

  constructor(private readonly services: Services) {}

  async fetch<Result>(
    url: string,
    { referrer, once, ...request }: VisitRequest,
    read: ReadAnswer<Result>,
  ): Promise<Result> {
    let referer = referrer && refererFor(url, referrer);
    for (let retries = once ? 0 : maxRetries; ; ) {
      const headers = { ...browserHeaders, ...(referer && { Referer: referer }), ...request.headers };
      const options = { redirects: maxRedirects, ...request, headers, plainHttp: true, cookies: this.#cookies };
      const outcome = await fetchRemote(this.services, url, options, async (response, renew) => {
        const pause = pauseFor(response);
        if (retries > 0 && pause !== undefined && pause <= longestPause) {
          retries--;
          return { pause };
        }
        // Pages use `referrerpolicy="no-referrer"` for hosts that refuse other sites' visitors.
        if (referer && response.status === 403) {
          referer = undefined;
          return { pause: 0 };
        }
        return { result: await read(response, renew) };
      });
      if (outcome.pause === undefined) return outcome.result;
      await sleep(outcome.pause, undefined, { signal: request.signal });
    }
  }
}
