import type { IncomingMessage } from 'node:http';

/** What platforms append to shared links, beside any `utm_` name. */
const clickIds =
  'fbclid gclid gclsrc gad_source gad_campaignid gbraid wbraid dclid srsltid msclkid twclid ttclid yclid igshid igsh ' +
  'li_fat_id epik rdt_cid ScCid irclickid mibextid mc_cid mc_eid mkt_tok _hsenc _hsmi __hstc __hssc __hsfp _ga _gl ref_src';
const ignoredNames = `token|ref|utm_[a-z_]+|${clickIds.replaceAll(' ', '|')}`;
const hasIgnored = new RegExp(`[?&](?:${ignoredNames})(?:[=&]|$)`);
const ignoredParameters = new RegExp(`^(?:${ignoredNames})$`);

/** Whether a parameter differs between visitors and has no bearing on which bytes a link stands for. */
export const isIgnoredParameter = (name: string): boolean => ignoredParameters.test(name);

/** A platform may append its click id to a link that has one already. */
export const mayRepeat = (name: string): boolean =>
  isIgnoredParameter(name) && !/^(token|ref|utm_(source|medium|campaign|content|term))$/.test(name);

function withoutIgnored(url: string, queryAt: number): string {
  const kept: string[] = [];
  const dropped = new Set<string>();
  for (const pair of url.slice(queryAt + 1).split('&')) {
    const name = pair.split('=', 1)[0] as string;
    if (!isIgnoredParameter(name)) kept.push(pair);
    // A repeat stays, without its values, for the parser to refuse.
    else if (dropped.has(name) && !mayRepeat(name)) kept.push(name, name);
    else dropped.add(name);
  }
  return url.slice(0, kept.length > 0 ? queryAt + 1 : queryAt) + kept.join('&');
}

const mayNegotiate = /=auto|auto=|preset=/i;
const modernFormats = ['avif', 'webp'].map((name) => ({
  name,
  accepted: new RegExp(`image/${name}(?!\\s*;\\s*q=0(\\.0*)?\\s*(,|$))`, 'i'),
}));

export const acceptedFormats = (accept = ''): string[] =>
  modernFormats.filter(({ accepted }) => accepted.test(accept)).map(({ name }) => name);

/**
 * What a request's resolution is cached under: its URL without token and tracking, which would otherwise
 * give every visitor an entry, and where the format may depend on it, what the browser accepts.
 */
export function linkKey({ url = '', headers }: IncomingMessage): string {
  const queryAt = url.indexOf('?');
  if (queryAt === -1) return url;
  const key = hasIgnored.test(url) ? withoutIgnored(url, queryAt) : url;
  return mayNegotiate.test(key) ? [key, ...acceptedFormats(headers.accept)].join(' ') : key;
}

/** Who is asking, for a public link that gives the holder of a valid token more than others. */
export type Audience = 'public' | 'holder';

/** As `linkKey`, for a link whose URL does not show that its answer depends on the visitor. */
export function visitorKey(request: IncomingMessage, audience: Audience): string {
  const [url] = linkKey(request).split(' ');
  return [url, ...acceptedFormats(request.headers.accept), audience].join(' ');
}

export function splitLinkKey(key: string): { path: string; search: string; accepted: string[]; audience?: Audience } {
  if (!/[? ]/.test(key)) return { path: key, search: '', accepted: [] };
  const [url = '', ...words] = key.split(' ');
  const [path = '', ...search] = url.split('?');
  const audience = /^(public|holder)$/.test(words.at(-1) ?? '') && { audience: words.pop() as Audience };
  return { path, search: search.join('?'), accepted: words, ...audience };
}

export const tokenOf = ({ url = '' }: IncomingMessage): string | undefined =>
  /[?&]token=([\w-]+)(?:&|$)/.exec(url)?.[1];
