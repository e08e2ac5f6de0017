import { reasonOf, requireSuccess, SourceError } from '../../fetching/index.js';
import type { Findings } from '../reading/findings.js';
import { type CrawlContext, maxSourceBytes, sourceOf } from './visit.js';

const maxStylesheets = 400;
/** Of all stylesheets together, since they are held for the whole crawl. */
const maxReferences = 100_000;

/** A crawl's stylesheets, each fetched once. */
export class Stylesheets {
  readonly #known = new Map<string, Findings | undefined>();
  #references = 0;

  constructor(private readonly visit: CrawlContext) {}

  /** Those that a page links, and all that they import. */
  async *usedBy(page: string, findings: Findings): AsyncIterable<Findings> {
    const urls = new Set(findings.stylesheets);
    for (const url of urls) {
      const sheet = this.#known.has(url) ? this.#known.get(url) : await this.#load(url, page);
      for (const imported of sheet?.stylesheets ?? []) urls.add(imported);
      if (sheet) yield sheet;
    }
  }

  async #load(url: string, referrer: string): Promise<Findings | undefined> {
    const { visitor, signal, parser, inventory } = this.visit;
    try {
      if (this.#known.size >= maxStylesheets || this.#references >= maxReferences) {
        throw new SourceError('The site has more stylesheets than one scan reads');
      }
      this.#known.set(url, undefined);
      const source = await visitor.fetch(url, { signal, referrer, maxBytes: maxSourceBytes }, (response) => {
        requireSuccess(response);
        return sourceOf(response);
      });
      const sheet = await parser.read('stylesheet', source);
      this.#known.set(url, sheet);
      this.#references += sheet.media.size + sheet.stylesheets.size;
      return sheet;
    } catch (error) {
      inventory.skip(url, reasonOf(error));
      return undefined;
    }
  }
}
