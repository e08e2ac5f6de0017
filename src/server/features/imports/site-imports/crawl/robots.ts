import { setTimeout as sleep } from 'node:timers/promises';
import { second } from '../../../../platform/clock.js';
import { MiB } from '../../../../platform/sizes.js';
import { reasonOf, requireSuccess, SourceError } from '../../fetching/index.js';
import type { CrawlContext } from './visit.js';

const longestDelay = 10 * second;

/** The `robots.txt` of each origin of a site, fetched once. */
export class Robots {
  readonly #files = new Map<string, Promise<Buffer>>();
  #nextTurn = 0;

  constructor(private readonly visit: CrawlContext) {}

  /** Resolves once the page may be asked for. It throws a `SourceError` if that is never. */
  async admit(page: string): Promise<void> {
    const { allowed, delaySeconds } = await this.#rulesFor(page);
    if (!allowed) throw new SourceError('robots.txt does not allow Holdfast to read it');
    const now = performance.now();
    const turn = Math.max(now, this.#nextTurn);
    this.#nextTurn = turn + Math.min(delaySeconds * second, longestDelay);
    if (turn > now) await sleep(turn - now, undefined, { signal: this.visit.signal });
  }

  async sitemapsFor(page: string): Promise<string[]> {
    return (await this.#rulesFor(page)).sitemaps;
  }

  async #rulesFor(page: string) {
    const { origin } = new URL(page);
    const file = this.#files.get(origin) ?? this.#fetch(origin);
    this.#files.set(origin, file);
    return this.visit.parser.read('robots', { bytes: await file, page });
  }

  /** As RFC 9309 has it: a missing file allows everything, and one that cannot be reached allows nothing. */
  async #fetch(origin: string): Promise<Buffer> {
    const { visitor, signal } = this.visit;
    try {
      return await visitor.fetch(`${origin}/robots.txt`, { signal, maxBytes: 2 * MiB }, (response) => {
        if (response.status >= 300 && response.status < 500) return Buffer.alloc(0);
        requireSuccess(response);
        return response.bytes();
      });
    } catch (error) {
      throw new SourceError(`robots.txt cannot be read. ${reasonOf(error)}`);
    }
  }
}
