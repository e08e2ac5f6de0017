import { createRequire } from 'node:module';
import { gunzipSync } from 'node:zlib';
import { XMLParser } from 'fast-xml-parser';
import { decodeText } from '../../../../../contract/text.js';
import { MiB } from '../../../../platform/sizes.js';
import { resolveUrl } from '../addresses.js';
import { decodeMarkup, type Source } from './decode.js';

// The package's own types describe an export that it does not have.
const parseRobots: (
  url: string,
  text: string,
) => {
  isAllowed(url: string, agent: string): boolean | undefined;
  getCrawlDelay(agent: string): number | undefined;
  getSitemaps(): string[];
} = createRequire(import.meta.url)('robots-parser');

const agent = 'Holdfast';
const maxSitemapUrls = 2000;

const resolveAll = (references: unknown[], base: string): string[] =>
  references.slice(0, maxSitemapUrls).flatMap((text) => (typeof text === 'string' && resolveUrl(text, base)) || []);

/** What a `robots.txt` says about one page of its origin. */
export function readRobots({ bytes, page }: { bytes: Uint8Array; page: string }) {
  const robots = parseRobots(page, decodeText(bytes));
  return {
    allowed: robots.isAllowed(page, agent) !== false,
    delaySeconds: robots.getCrawlDelay(agent) ?? 0,
    sitemaps: resolveAll(robots.getSitemaps(), page),
  };
}

/** A sitemap or an index of them, as XML or as lines of text, and perhaps gzipped. */
export function readSitemap(source: Source): { pages: string[]; sitemaps: string[] } {
  const isGzipped = source.bytes[0] === 0x1f && source.bytes[1] === 0x8b;
  const bytes = isGzipped ? gunzipSync(source.bytes, { maxOutputLength: 50 * MiB }) : source.bytes;
  const { text } = decodeMarkup({ ...source, bytes });
  if (!/^\s*</.test(text)) return { pages: resolveAll(text.match(/^https?:.*/gm) ?? [], source.url), sitemaps: [] };
  const { urlset, sitemapindex } = new XMLParser({ removeNSPrefix: true, parseTagValue: false }).parse(text);
  const locations = (entries: unknown) =>
    resolveAll(
      [entries ?? []].flat().map((entry) => (entry as { loc?: unknown }).loc),
      source.url,
    );
  return { pages: locations(urlset?.url), sitemaps: locations(sitemapindex?.sitemap) };
}
