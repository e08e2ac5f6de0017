import type { ServerResponse } from 'node:http';
import type { PageContext } from '../../../../contract/page.js';
import { escapeHtml } from '../../../http/html.js';
import { requestIdOf } from '../../../http/request-id.js';
import type { Services } from '../../feature.js';
import { type EntryFiles, filesOf } from './bundle.js';
import { requireRead } from './static-files.js';

interface Head {
  title: string;
  description?: string | null | undefined;
  /** Lets search engines list the page. */
  indexable?: boolean;
  /** More tags by name, such as `og:image`. */
  meta?: Record<string, string>;
  /** Addresses elsewhere, such as a logo's, whose origins the page may show pictures from. */
  imageUrls?: string[];
  status?: number;
}

export interface PublicPage extends Head {
  /** The page is the default export of the file `<page>.public.tsx`, anywhere in src/web. */
  page: string;
  /** Its props. They must survive JSON. */
  props?: Record<string, unknown>;
}

/** A URL's host may hold `;` and `,`, which would end a directive. */
const originsOf = (urls: string[]): string[] =>
  urls
    .filter((url) => URL.canParse(url))
    .map((url) => new URL(url).origin)
    .filter((origin) => /^https:\/\/[\w.-]+(:\d+)?$/.test(origin));

function contentSecurityPolicy(deliveryUrl: string, imageUrls: string[]): string {
  const delivery = new URL(deliveryUrl).origin;
  return [
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "font-src 'self'",
    `connect-src 'self' ${delivery}`,
    ["img-src 'self' blob: data:", delivery, ...originsOf(imageUrls)].join(' '),
    // A portal's previews begin here and are redirected, and a stream is played through a blob.
    `media-src 'self' blob: ${delivery}`,
    `frame-src 'self' ${delivery}`,
    "form-action 'self'",
    "base-uri 'none'",
    "frame-ancestors 'none'",
  ].join('; ');
}

function render({ title, description, indexable, meta }: Head, files: EntryFiles, context: PageContext): string {
  const tags = {
    viewport: 'width=device-width, initial-scale=1',
    'color-scheme': 'light dark',
    'og:title': title,
    ...(description && { description, 'og:description': description }),
    ...(!indexable && { robots: 'noindex, nofollow' }),
    ...meta,
  };
  const metaTag = ([name, content]: [string, string]) =>
    `<meta ${name.startsWith('og:') ? 'property' : 'name'}="${escapeHtml(name)}" content="${escapeHtml(content)}">`;
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<title>${escapeHtml(title)}</title>
${Object.entries(tags).map(metaTag).join('\n')}
<link rel="icon" href="${files.icon}">
<link rel="stylesheet" href="${files.stylesheet}">
<script type="module" src="${files.script}"></script>
${files.preloads.map((file) => `<link rel="modulepreload" href="${file}">`).join('\n')}
</head>
<body>
<div id="root" data-context="${escapeHtml(JSON.stringify(context))}"></div>
<noscript>This page needs JavaScript.</noscript>
</body>
</html>
`;
}

async function send(
  { settings }: Services,
  response: ServerResponse,
  entry: string,
  page: Head & Partial<PublicPage>,
): Promise<void> {
  requireRead(response.req);
  const { baseUrl, portalUrl, deliveryUrl, s3Url } = settings;
  const context = { baseUrl, portalUrl, deliveryUrl, s3Url, page: page.page, props: page.props };
  const html = render(page, await filesOf(entry, page.page), context);
  response.writeHead(page.status ?? 200, {
    'Content-Type': 'text/html; charset=utf-8',
    'Content-Length': Buffer.byteLength(html),
    'Cache-Control': 'no-store',
    'Content-Security-Policy': contentSecurityPolicy(deliveryUrl, page.imageUrls ?? []),
    'Cross-Origin-Opener-Policy': 'same-origin',
    // Paths hold tokens, so only the origin is ever told.
    'Referrer-Policy': 'strict-origin',
    'X-Content-Type-Options': 'nosniff',
    'X-Request-Id': requestIdOf(response.req),
    ...(!page.indexable && { 'X-Robots-Tag': 'noindex, nofollow' }),
  });
  response.end(html);
}

export const sendDashboard = (services: Services, response: ServerResponse): Promise<void> =>
  send(services, response, 'dashboard.tsx', { title: 'Holdfast' });

/** Answers a GET or HEAD with a page for people who are not signed in. It loads none of the dashboard's code. */
export const sendPublicPage = (services: Services, response: ServerResponse, page: PublicPage): Promise<void> =>
  send(services, response, 'public.tsx', page);
