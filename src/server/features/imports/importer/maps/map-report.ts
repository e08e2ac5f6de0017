import type { RedirectMap } from '../../../../../contract/redirect-maps.js';
import type { Services } from '../../../feature.js';
import { siteOf } from '../../fetching/index.js';
import { linkTo, type MapEntry, maxNamed, namesOf } from './entries.js';

export type MapItem = RedirectMap['items'][number];

export const siteOfUrl = (url: string): string => siteOf(URL.parse(url)?.host ?? '');

/** Counts files of one kind, and keeps the first few names. */
export class Tally {
  readonly #names = new Set<string>();
  #count = 0;

  constructor(private readonly problem: string) {}

  add(name: string): void {
    if (this.#names.has(name)) return;
    if (this.#count++ < maxNamed) this.#names.add(name);
  }

  get warnings(): string[] {
    return this.#count === 0 ? [] : [`${this.problem}: ${namesOf([...this.#names], this.#count)}`];
  }
}

/** Turns entries into a map's items, and notes on the way what people should know about them. */
export class MapReport {
  readonly #filesByHost = new Map<string, number>();
  readonly #tallies = {
    trashed: new Tally('In the trash, and so left out. Restoring a file brings its link back'),
    private: new Tally('Private, so the link will not open for visitors'),
    missing: new Tally('Not imported, and so left out'),
  };

  constructor(
    private readonly services: Services,
    /** Leaves out the URLs of other hosts. */
    private readonly host?: string | undefined,
  ) {}

  itemsOf(entries: MapEntry[]): MapItem[] {
    return entries.flatMap(({ originalUrl, file }) => {
      const site = siteOfUrl(originalUrl);
      const isMapped = file && file.state !== 'trashed';
      if (isMapped) this.#filesByHost.set(site, (this.#filesByHost.get(site) ?? 0) + 1);
      if (this.host !== undefined && site !== siteOf(this.host)) return [];
      if (file?.state !== 'public') this.#tallies[file?.state ?? 'missing'].add(file?.key ?? originalUrl);
      return isMapped ? { originalUrl, newUrl: linkTo(this.services, file.id), assetId: file.id, key: file.key } : [];
    });
  }

  /** `main` first, if there is one; then by their number of files. */
  hosts(main?: string): string[] {
    const byFiles = [...this.#filesByHost].sort((a, b) => b[1] - a[1]).map(([host]) => host);
    return [...new Set(main === undefined ? byFiles : [siteOf(main), ...byFiles])];
  }

  get warnings(): string[] {
    return Object.values(this.#tallies).flatMap((tally) => tally.warnings);
  }
}
