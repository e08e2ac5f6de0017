import { reasonOf, requireSuccess } from '../../fetching/index.js';
import type { Robots } from './robots.js';
import { type CrawlContext, maxSourceBytes, sourceOf } from './visit.js';

const maxSitemaps = 20;

/** The pages that the site's sitemaps name, until there are `wanted` or more. */
export async function pagesOfSitemaps(
  visit: CrawlContext,
  robots: Robots,
  home: string,
  wanted: number,
): Promise<string[]> {
  const { visitor, signal, parser, inventory } = visit;
  const customary = new URL('/sitemap.xml', home).href;
  const declared = await robots.sitemapsFor(home).catch((error) => void reasonOf(error));
  if (!declared) return [];
  const sitemaps = new Set(declared.length > 0 ? declared.slice(0, maxSitemaps) : [customary]);
  const pages: string[] = [];
  for (const url of sitemaps) {
    if (pages.length >= wanted) break;
    try {
      const source = await visitor.fetch(url, { signal, maxBytes: maxSourceBytes }, (response) => {
        requireSuccess(response);
        return sourceOf(response);
      });
      const found = await parser.read('sitemap', source);
      pages.push(...found.pages);
      for (const file of found.files) inventory.add(file, 'image', undefined);
      for (const next of found.sitemaps) if (sitemaps.size < maxSitemaps) sitemaps.add(next);
    } catch (error) {
      const reason = reasonOf(error);
      if (declared.length > 0 || url !== customary) inventory.skip(url, reason);
    }
  }
  return pages;
}
