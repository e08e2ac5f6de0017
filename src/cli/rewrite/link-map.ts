import { unescape as decodePercents } from 'node:querystring';
import { translateTransforms, Untranslatable } from './cloudinary-transforms.js';

export interface MapRow {
  originalUrl: string;
  newUrl: string;
}

export type Verdict = { link: string } | { reason: string };

/** These only defeat caches, or count an SDK's use. */
const idleParameter = /^((v|ver|version|t|ts|_a|_i)=[\w.+/-]*[\w+/=-]|\d+)$/;
const cloudinaryPath = /^(.*?\/(image|video|raw)\/(upload|private|authenticated))\/(.+)$/s;
const needsSignature = { reason: 'The file is private, so it needs a signed link' };
const version = /^v\d+$/;

/** One name for the hosts that are the same place. */
const placeOf = (host: string): string =>
  host
    .toLowerCase()
    .replace(/^www\./, '')
    .replace(/^res-\d(?=\.cloudinary\.com$)/, 'res')
    .replace(/^(?:(.+)\.)?s3(?:[.-][\w.-]+)?\.amazonaws\.com$/, (_host, bucket) => (bucket ? `s3/${bucket}` : 's3'));

/** Without its scheme and its query, and however it is escaped. Amazon reads `+` as a space. */
function addressOf({ host, pathname }: URL): string {
  const place = placeOf(host);
  return place + decodePercents(/^s3(\/|$)/.test(place) ? pathname.replaceAll('+', ' ') : pathname);
}

function splitExtension(name: string): { stem: string; extension: string } {
  const [suffix = ''] = /\.\w{2,5}$/.exec(name) ?? [];
  return {
    stem: name.slice(0, name.length - suffix.length),
    extension: suffix.slice(1).toLowerCase().replace('jpeg', 'jpg'),
  };
}

/** Finds the new link for an old URL, in any of the ways that people and Cloudinary's SDKs write it. */
export class LinkMap {
  readonly #links = new Map<string, string>();
  readonly #places = new Set<string>();
  readonly #newLinks = new Set<string>();
  /** By the URL's start and the public id. */
  readonly #cloudinary = new Map<string, { link: string; stored: string }>();

  /** An alias is the start of an address, and the start that the map has in its place. */
  constructor(
    rows: MapRow[],
    private readonly aliases: [from: string, to: string][] = [],
  ) {
    for (const { originalUrl, newUrl: link } of rows) {
      const url = new URL(originalUrl);
      const address = addressOf(url);
      this.#links.set(address + url.search, link);
      this.#places.add(placeOf(url.host));
      this.#newLinks.add(link);
      const [, start, kind, , rest = ''] = cloudinaryPath.exec(address) ?? [];
      const [first = '', ...name] = rest.split('/');
      if (!version.test(first)) continue;
      const { stem, extension } = splitExtension(name.join('/'));
      this.#cloudinary.set(`${start}/${kind === 'raw' ? name.join('/') : stem}`, { link, stored: extension });
    }
  }

  /** Undefined for a URL that the map has nothing to do with. */
  find(text: string): Verdict | undefined {
    // Parsing would drop these, and so the link would replace more than the URL.
    if (/[#\t]|[\s?]$/.test(text)) return undefined;
    const bare = text.replace(/^(https?:)?\/\//i, '');
    const alias = this.aliases.find(([from]) => bare.startsWith(`${from}/`));
    const url = URL.parse(`https://${alias ? alias[1] + bare.slice(alias[0].length) : bare}`);
    if (!url || this.#newLinks.has(text.replace(/\?.*/s, ''))) return undefined;
    const address = addressOf(url);
    const exact = this.#links.get(address + url.search);
    const inCloudinary = this.#findInCloudinary(address);
    if (exact && inCloudinary !== needsSignature) return { link: exact };
    const found = inCloudinary ?? this.#findPlain(address);
    if (found) {
      const isIdle =
        url.search === '' ||
        url.search
          .slice(1)
          .split('&')
          .every((pair) => idleParameter.test(pair));
      return isIdle ? found : { reason: 'The map has the file, but not with this query' };
    }
    if (!this.#places.has(placeOf(url.host))) return undefined;
    if (/\$\{|\{\{|<%|<\?/.test(text)) return { reason: 'It is put together by code' };
    const isFile = /\.(?!html?$|php$|aspx?$|css$|m?js$|xml$)\w{2,5}$/i.test(url.pathname);
    return isFile || placeOf(url.host) === 'res.cloudinary.com' || cloudinaryPath.test(address)
      ? { reason: 'It is not in the map' }
      : undefined;
  }

  #findPlain(address: string): Verdict | undefined {
    const link = this.#links.get(address);
    return link === undefined ? undefined : { link };
  }

  /** Nothing marks where the transformations end and the folders begin, so each place is tried in turn. */
  #findInCloudinary(address: string): Verdict | undefined {
    const [, start, kind, type, rest = ''] = cloudinaryPath.exec(address) ?? [];
    const parts = rest.split('/').filter((part) => !/^s--[\w-]+--$/.test(part));
    for (let cut = 0; start && cut < parts.length; cut++) {
      const name = parts.slice(cut).join('/');
      const { stem, extension } = splitExtension(name);
      const whole = this.#cloudinary.get(`${start}/${name}`);
      const asset = whole ?? (kind === 'raw' ? undefined : this.#cloudinary.get(`${start}/${stem}`));
      const steps = parts.slice(0, version.test(parts[cut - 1] ?? '') ? cut - 1 : cut);
      if (!asset || !steps.every((step) => /^(\$|[a-z]{1,3}_)/.test(step))) continue;
      if (type !== 'upload') return needsSignature;
      try {
        const query = translateTransforms(steps, {
          isVideo: kind === 'video',
          stored: asset.stored,
          asked: whole ? asset.stored : extension,
        });
        return { link: query.size > 0 ? `${asset.link}?${query}` : asset.link };
      } catch (error) {
        if (error instanceof Untranslatable) return { reason: error.message };
        throw error;
      }
    }
    return undefined;
  }
}
