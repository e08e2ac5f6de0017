import type { MediaType } from '../../../../../contract/site-import-terms.js';

/** What a page or a stylesheet refers to, as absolute URLs. */
export interface Findings {
  /** `type` is what the place of its use suggests. */
  media: Map<string, { type: MediaType; count: number }>;
  stylesheets: Set<string>;
  links: Set<string>;
}

/** Of each kind, so that handing them to the main thread stays cheap. More than a scan can hold. */
const maxEntries = 10_000;

export const noFindings = (): Findings => ({ media: new Map(), stylesheets: new Set(), links: new Set() });

export function addMedia({ media }: Findings, url: string | undefined, type: MediaType): void {
  if (!url) return;
  const known = media.get(url);
  if (known) known.count++;
  else if (media.size < maxEntries) media.set(url, { type, count: 1 });
}

export function addUrl(urls: Set<string>, url: string | undefined): void {
  if (url && urls.size < maxEntries) urls.add(url);
}
