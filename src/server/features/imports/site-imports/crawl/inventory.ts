import { type MediaType, maxScanMedia } from '../../../../../contract/site-import-terms.js';
import type { SiteScanDetail } from '../../../../../contract/site-imports.js';
import { MiB } from '../../../../platform/sizes.js';
import { maxUrlLength } from '../../fetching/index.js';

export interface FoundMedia {
  url: string;
  type: MediaType;
  pages: Set<string>;
  references: number;
}

const maxSkipped = 100;
/** Keeps a scan's answer small where thousands of files are each on every page. Beyond it, a file names one page. */
const maxPageListBytes = 8 * MiB;

/** What a crawl has found so far. */
export class Inventory {
  readonly media = new Map<string, FoundMedia>();
  readonly skipped: SiteScanDetail['skipped'] = [];
  pagesScanned = 0;
  #pageListBytes = 0;

  /** `page` is absent for a file that only a sitemap names. */
  add(url: string, type: MediaType, page: string | undefined, count = 1): void {
    const item = this.media.get(url) ?? { url, type, pages: new Set(), references: 0 };
    if (url.length > maxUrlLength) this.skip(url, `Its address is longer than ${maxUrlLength} characters`);
    else if (item.references === 0 && this.media.size >= maxScanMedia) {
      this.skip(page ?? url, `One scan lists at most ${maxScanMedia} files`);
    } else {
      this.media.set(url, item);
      item.references += count;
      if (!page || (item.pages.size > 0 && this.#pageListBytes > maxPageListBytes)) return;
      this.#pageListBytes += page.length;
      item.pages.add(page);
    }
  }

  skip(address: string, reason: string): void {
    const url = address.slice(0, maxUrlLength);
    if (this.skipped.length < maxSkipped && !this.skipped.some((entry) => entry.url === url))
      this.skipped.push({ url, reason });
  }
}
