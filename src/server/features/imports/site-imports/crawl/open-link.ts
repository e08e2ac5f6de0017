import type { MediaType } from '../../../../../contract/site-import-terms.js';
import type { OutboundResponse } from '../../../../platform/outbound/index.js';
import { isWebPage, mediaTypeOfContent, mediaTypeOfName, resolveUrl } from '../addresses.js';
import { contentTypeOf, fetchFromSite, maxRedirects, requireSuccess } from '../fetch-from-site.js';
import type { Source } from '../reading/decode.js';
import type { Findings } from '../reading/findings.js';
import { SiteError } from '../time-limit.js';
import type { Robots } from './robots.js';
import { type CrawlContext, maxSourceBytes, sourceOf } from './visit.js';

/** A page, a file to download, or nothing of interest. */
export type LinkContent = { page: string; findings: Findings } | { file: MediaType } | undefined;

type Answer = { source: Source } | { next: string } | { file: MediaType } | undefined;

async function readAnswer(response: OutboundResponse): Promise<Answer> {
  const { status, headers, url } = response;
  if (status >= 300 && status < 400 && headers.location) {
    const next = resolveUrl(Buffer.from(headers.location, 'latin1').toString(), url);
    return next ? { next } : undefined;
  }
  requireSuccess(response);
  const type = contentTypeOf(response);
  if (type === null || isWebPage(type)) return { source: await sourceOf(response) };
  const isDownload = type === 'application/octet-stream' || /^attachment/i.test(headers['content-disposition'] ?? '');
  const file = mediaTypeOfContent(type) ?? (isDownload ? 'document' : undefined);
  return file && { file };
}

/** Follows redirects itself, so that `robots.txt` and `mayFollow` have their say on each. */
export async function openLink(
  { services, signal, parser }: CrawlContext,
  robots: Robots,
  first: string,
  mayFollow: (url: string) => boolean,
): Promise<LinkContent> {
  const trail = [first];
  for (let url = first; ; ) {
    await robots.admit(url);
    const answer = await fetchFromSite(services, url, { signal, redirects: 0, maxBytes: maxSourceBytes }, readAnswer);
    if (!answer || 'file' in answer) return answer;
    if ('source' in answer) return { page: url, findings: await parser.read('page', answer.source) };
    url = answer.next;
    const problem = services.outbound.problemWith(url, { plainHttp: true });
    if (problem) throw new SiteError(`Its redirect was refused: ${problem}`);
    if (trail.includes(url)) throw new SiteError('It redirects in a loop');
    if (trail.push(url) > maxRedirects + 1) throw new SiteError(`More than ${maxRedirects} redirects`);
    const file = mediaTypeOfName(new URL(url).pathname);
    if (file) return { file };
    if (!mayFollow(url)) return undefined;
  }
}
