import type { MediaType } from '../../../../../contract/site-import-terms.js';
import type { OutboundResponse } from '../../../../platform/outbound/index.js';
import {
  contentTypeOf,
  isWebPage,
  maxRedirects,
  mediaTypeOfContent,
  mediaTypeOfName,
  requireSuccess,
  resolveUrl,
  SourceError,
} from '../../fetching/index.js';
import type { Source } from '../reading/decode.js';
import type { Findings } from '../reading/findings.js';
import type { Robots } from './robots.js';
import { type CrawlContext, maxSourceBytes, sourceOf } from './visit.js';

/** A page, a file to download, or nothing of interest. */
export type LinkContent = { page: string; findings: Findings } | { file: MediaType } | undefined;

type Answer = { source: Source } | { next: string; setsCookie: boolean } | { file: MediaType } | undefined;

async function readAnswer(response: OutboundResponse): Promise<Answer> {
  const { status, headers, url } = response;
  if (status >= 300 && status < 400 && headers.location) {
    const next = resolveUrl(Buffer.from(headers.location, 'latin1').toString(), url);
    return next ? { next, setsCookie: 'set-cookie' in headers } : undefined;
  }
  requireSuccess(response);
  const type = contentTypeOf(response);
  const isDownload =
    type === 'application/octet-stream' || /^\s*attachment/i.test(headers['content-disposition'] ?? '');
  if (!isDownload && (type === null || isWebPage(type))) return { source: await sourceOf(response) };
  const file = mediaTypeOfContent(type) ?? (isDownload ? 'document' : undefined);
  return file && { file };
}

/** Follows redirects itself, so that `robots.txt` and `mayFollow` have their say on each. */
export async function openLink(
  { services, visitor, signal, parser }: CrawlContext,
  robots: Robots,
  { url: first, referrer }: { url: string; referrer: string | undefined },
  mayFollow: (url: string) => boolean,
): Promise<LinkContent> {
  const trail = [first];
  const request = {
    signal,
    referrer,
    redirects: 0,
    maxBytes: maxSourceBytes,
    headers: { Accept: 'text/html, */*;q=0.8' },
  };
  for (let url = first, hasNewCookie = false; ; ) {
    await robots.admit(url);
    const answer = await visitor.fetch(url, request, readAnswer);
    if (!answer || 'file' in answer) return answer;
    if ('source' in answer) return { page: url, findings: await parser.read('page', answer.source) };
    url = answer.next;
    const problem = services.outbound.problemWith(url, { plainHttp: true });
    if (problem) throw new SourceError(`Its redirect was refused: ${problem}`);
    // A site may send a visitor back to the same page once it has given them a cookie.
    hasNewCookie ||= answer.setsCookie;
    const visits = trail.filter((earlier) => earlier === url).length;
    if (visits > Number(hasNewCookie)) throw new SourceError('It redirects in a loop');
    if (trail.push(url) > maxRedirects + 1) throw new SourceError(`More than ${maxRedirects} redirects`);
    const file = mediaTypeOfName(new URL(url).pathname);
    if (file) return { file };
    if (visits === 0 && !mayFollow(url)) return undefined;
  }
}
