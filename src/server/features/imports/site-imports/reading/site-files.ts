import { createRequire } from 'node:module';
import { gunzipSync } from 'node:zlib';
import { XMLParser } from 'fast-xml-parser';
import { decodeText } from '../../../../../contract/text.js';
import { MiB } from '../../../../platform/sizes.js';
import { resolveUrl } from '../../fetching/index.js';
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

const listOf = (entries: unknown) => [entries ?? []].flat() as Record<string, unknown>[];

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
export function readSitemap(source: Source): { pages: string[]; files: string[]; sitemaps: string[] } {
  const isGzipped = source.bytes[0] === 0x1f && source.bytes[1] === 0x8b;
  const bytes = isGzipped ? gunzipSync(source.bytes, { maxOutputLength: 50 * MiB }) : source.bytes;
  const { text } = decodeMarkup({ ...source, bytes });
  if (!/^\s*</.test(text))
    return { pages: resolveAll(text.match(/^https?:.*/gm) ?? [], source.url), files: [], sitemaps: [] };
  // Without `htmlEntities` the parser leaves `&#038;`, which is how WordPress writes an ampersand.
  const { urlset, sitemapindex } = new XMLParser({
    removeNSPrefix: true,
    parseTagValue: false,
    htmlEntities: true,
  }).parse(text);
  const locations = (entries: unknown) =>
    resolveAll(
      listOf(entries).map((entry) => entry.loc),
      source.url,
    );
  // The extensions for pictures and video name files that only a script may put on the page.
  const files = listOf(urlset?.url).flatMap(({ image, video }) => [...listOf(image), ...listOf(video)]);
  const named = resolveAll(
    files.flatMap((file) => [file.loc, file.content_loc, file.thumbnail_loc].filter(Boolean)),
    source.url,
  );
  return { pages: locations(urlset?.url), files: named, sitemaps: locations(sitemapindex?.sitemap) };
}
