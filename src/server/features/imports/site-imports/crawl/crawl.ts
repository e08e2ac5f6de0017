import { setImmediate as nextTurn } from 'node:timers/promises';
import type { MediaType } from '../../../../../contract/site-import-terms.js';
import { maxUrlLength, mediaTypeOfName, reasonOf, requestsAtOnce, siteOf } from '../../fetching/index.js';
import type { Findings } from '../reading/findings.js';
import type { SiteScanRow } from '../tables.js';
import { type LinkContent, openLink } from './open-link.js';
import { Robots } from './robots.js';
import { pagesOfSitemaps } from './sitemaps.js';
import { Stylesheets } from './stylesheets.js';
import type { CrawlContext } from './visit.js';

const maxLinks = 5000;
/** Links that lead to no page count toward no allowance, so they need a bound of their own. */
const maxOpened = 1000;

interface Link {
  url: string;
  /** The pages that hold it, in case it leads to a file. */
  on: string[];
  file?: MediaType;
}

/** Walks one site breadth first, a few pages at a time. The same site always gives the same result. */
export class Crawl {
  readonly #links = new Map<string, Link>();
  readonly #waiting: Link[] = [];
  /** Asked for already, directly or through a redirect. */
  readonly #opened = new Set<string>();
  readonly #robots: Robots;
  readonly #stylesheets: Stylesheets;
  #isFirstStep = true;

  constructor(
    private readonly visit: CrawlContext,
    private readonly scan: SiteScanRow,
  ) {
    this.#robots = new Robots(visit);
    this.#stylesheets = new Stylesheets(visit);
    this.#waiting.push({ url: scan.url, on: [] });
  }

  /** How many more pages it expects to read. */
  get pagesLeft(): number {
    const allowed = this.scan.max_pages - this.visit.inventory.pagesScanned;
    return Math.max(0, Math.min(allowed, this.#waiting.length, maxOpened - this.#opened.size));
  }

  async step(): Promise<void> {
    const links = this.#waiting.splice(0, Math.min(requestsAtOnce, this.pagesLeft));
    const results = await Promise.all(links.map(async (link) => ({ link, opened: await this.#open(link) })));
    let home = this.scan.url;
    for (const { link, opened } of results) {
      if (opened && 'file' in opened) this.#takeFile(link, opened.file);
      else if (opened) {
        home = opened.page;
        await this.#takePage(opened.page, opened.findings);
      }
    }
    if (!this.#isFirstStep) return;
    this.#isFirstStep = false;
    const wanted = this.scan.max_pages - this.visit.inventory.pagesScanned;
    for (const url of await pagesOfSitemaps(this.visit, this.#robots, home, wanted)) this.#follow(url);
  }

  #isOnSite(url: string): boolean {
    return url.length <= maxUrlLength && siteOf(new URL(url).host) === siteOf(this.scan.host);
  }

  /** True only the first time. */
  #claim(url: string): boolean {
    return !this.#opened.has(url) && Boolean(this.#opened.add(url));
  }

  async #open({ url, on }: Link): Promise<LinkContent> {
    if (!this.#claim(url)) return undefined;
    const mayFollow = (next: string) => (this.#isFirstStep || this.#isOnSite(next)) && this.#claim(next);
    return openLink(this.visit, this.#robots, { url, referrer: on[0] }, mayFollow).catch((error) => {
      this.visit.inventory.skip(url, reasonOf(error));
      return undefined;
    });
  }

  #follow(url: string, page?: string): void {
    if (!this.#isOnSite(url)) return;
    let link = this.#links.get(url);
    if (!link) {
      if (this.#links.size >= maxLinks) return;
      link = { url, on: [] };
      this.#links.set(url, link);
      // Only a sitemap gets here with the name of a file.
      const file = mediaTypeOfName(new URL(url).pathname);
      if (file) this.#takeFile(link, file);
      else if (!this.#opened.has(url)) this.#waiting.push(link);
    }
    if (page && link.file) this.visit.inventory.add(url, link.file, page);
    else if (page) link.on.push(page);
  }

  #takeFile(link: Link, type: MediaType): void {
    link.file = type;
    for (const page of link.on.length > 0 ? link.on : [undefined]) this.visit.inventory.add(link.url, type, page);
  }

  async #takePage(page: string, findings: Findings): Promise<void> {
    const { inventory } = this.visit;
    const takeMedia = async ({ media }: Findings) => {
      for (const [url, { type, count }] of media) inventory.add(url, type, page, count);
      await nextTurn();
    };
    inventory.pagesScanned++;
    await takeMedia(findings);
    for await (const sheet of this.#stylesheets.usedBy(page, findings)) await takeMedia(sheet);
    for (const url of findings.links) this.#follow(url, page);
  }
}
