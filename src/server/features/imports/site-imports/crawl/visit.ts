import type { OutboundResponse } from '../../../../platform/outbound/index.js';
import { MiB } from '../../../../platform/sizes.js';
import type { Services } from '../../../feature.js';
import type { Visitor } from '../../fetching/index.js';
import type { Source } from '../reading/decode.js';
import type { ParserThread } from '../reading/parser-thread.js';
import type { Inventory } from './inventory.js';

/** What the parts of one crawl share. */
export interface CrawlContext {
  services: Services;
  visitor: Visitor;
  signal: AbortSignal;
  parser: ParserThread;
  inventory: Inventory;
}

/** Of a page, a stylesheet or a sitemap. */
export const maxSourceBytes = 10 * MiB;

export const sourceOf = async (response: OutboundResponse): Promise<Source> => ({
  url: response.url,
  bytes: await response.bytes(),
  charset: /charset\s*=\s*["']?([\w:.-]+)/i.exec(response.headers['content-type'] ?? '')?.[1],
});
