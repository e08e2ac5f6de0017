import type { OutboundResponse } from '../../../../platform/outbound/index.js';
import type { Services } from '../../../feature.js';
import {
  maxUrlLength,
  problemWithFile,
  requestsAtOnce,
  requireSuccess,
  SourceError,
  sizeOf,
  Visitor,
} from '../../fetching/index.js';
import { downloadLimits, type FetchOptions, type Source, type SourceFile } from './source.js';
import { keyForUrl } from './url-key.js';

export interface UrlFile extends SourceFile {
  /** The page that uses it. */
  referrer?: string | undefined;
  /** What goes before the URL's own folders. */
  folder?: string;
  /** The caller's own name for it, which `fileEnded` hands back. */
  reference?: string;
}

/** What is no address is listed too, so that it fails with its cause. */
export function urlFile(text: string): UrlFile {
  const parsed = URL.parse(text);
  // A password must not be stored. The name that stays gets the address refused.
  if (parsed?.password) Object.assign(parsed, { username: parsed.username || 'user', password: '' });
  const url = parsed?.href.replace(/#.*/s, '') ?? text;
  return { origin: `url:${url}`, url };
}

/** An ETag, or else a date. Only an ETag holds a quote, which tells them apart. */
const versionOf = ({ headers }: OutboundResponse): string | undefined =>
  [headers.etag?.includes('"') && headers.etag, headers['last-modified']].find(
    (value) => value && value.length < 500,
  ) || undefined;

const conditionFor = (version: string | null): Record<string, string> =>
  version === null ? {} : { [version.includes('"') ? 'If-None-Match' : 'If-Modified-Since']: version };

async function* nonEmpty(response: OutboundResponse): AsyncIterable<Buffer> {
  let isEmpty = true;
  for await (const chunk of response.body()) {
    isEmpty &&= chunk.length === 0;
    yield chunk;
  }
  if (isEmpty) throw new SourceError('The file is empty');
}

class RefusedError extends SourceError {}

export function urlSource(services: Services): Source<UrlFile> {
  const visitor = new Visitor(services);
  /** By origin. */
  const pageVisits = new Map<string, Promise<unknown>>();

  function download<Result>(
    { url, referrer, folder = '' }: UrlFile,
    { signal, knownVersion, read }: FetchOptions<Result>,
  ) {
    // Hotlink protection lets a site's own pages through.
    const page = referrer ?? new URL('/', url).href;
    const request = { ...downloadLimits, signal, once: true, referrer: page, headers: conditionFor(knownVersion) };
    return visitor.fetch(url, request, (response, renew) => {
      if (response.status === 304 && knownVersion !== null) return undefined;
      const isPageWanted = response.status === 200 && /\.x?html?$/i.test(new URL(url).pathname);
      const problem = isPageWanted ? null : problemWithFile(response);
      if (problem && [401, 403].includes(response.status)) throw new RefusedError(problem);
      requireSuccess(response, problem);
      if (response.status === 206) throw new SourceError('The site sent only a part of the file');
      const key = folder + keyForUrl(url, response);
      const version = versionOf(response);
      return read({ key, version, size: sizeOf(response) ?? undefined, bytes: nonEmpty(response) }, renew);
    });
  }

  /** Some sites give their files only to a visitor who has a cookie from one of their pages. */
  function visitPage(page: string, signal: AbortSignal): Promise<unknown> {
    const { origin } = new URL(page);
    if (!pageVisits.has(origin))
      pageVisits.set(
        origin,
        visitor.fetch(page, { signal, once: true }, () => {}).catch(() => {}),
      );
    return pageVisits.get(origin) as Promise<unknown>;
  }

  return {
    filesAtOnce: requestsAtOnce,
    keepsKeys: false,
    isOneServer: false,
    async fetch(file, fetching) {
      if (file.url.length > maxUrlLength)
        throw new SourceError(`The address is longer than ${maxUrlLength} characters`);
      const problem = services.outbound.problemWith(file.url, { plainHttp: true });
      if (problem) throw new SourceError(problem);
      return download(file, fetching).catch(async (error) => {
        if (!(error instanceof RefusedError && file.referrer)) throw error;
        await visitPage(file.referrer, fetching.signal);
        return download(file, fetching);
      });
    },
  };
}
