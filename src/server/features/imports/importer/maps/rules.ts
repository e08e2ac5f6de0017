import { mediaTypeOfName } from '../../fetching/index.js';
import type { MapItem } from './map-report.js';

export interface Rule {
  /** As a browser sends it. */
  path: string;
  /** With its `?`, or empty. Null matches any: a file's plain address also covers `?v=2`. */
  query: string | null;
  assetId: string;
  target: string;
}

/** The bytes that escaped text stands for, one character each. */
export const decodeEscapes = (text: string): string =>
  text.replace(/%([\da-f]{2})/gi, (_escape, hex) => String.fromCharCode(Number.parseInt(hex, 16)));

/** With slashes merged, as web servers do. */
export const decodePath = (path: string): string => decodeEscapes(path).replace(/\/+/g, '/');

/** Those that name a query come first, as the narrower. */
export function rulesOf(items: MapItem[]): Rule[] {
  const rules = items.map(({ originalUrl, newUrl: target, assetId }) => {
    const { pathname: path, search } = new URL(originalUrl);
    return { path, query: search === '' && mediaTypeOfName(path) ? null : search, assetId, target };
  });
  return rules.sort((a, b) => Number(a.query === null) - Number(b.query === null));
}

/** Matches a character whether or not the client escapes it, except those whose escape changes their meaning. */
function patternOf(text: string, delimiters: string): string {
  return text.replace(/%[\da-f]{2}|[^\w/-]/gi, (token) => {
    if (token === '.') return '\\.';
    const code = token.length === 3 ? Number.parseInt(token.slice(1), 16) : token.charCodeAt(0);
    const hex = code.toString(16).padStart(2, '0');
    const plain = `\\x${hex}`;
    const escaped = `%${hex.replace(/[a-f]/g, (digit) => `[${digit}${digit.toUpperCase()}]`)}`;
    if (code <= 0x20 || code >= 0x7f) return escaped;
    if (delimiters.includes(String.fromCharCode(code))) return token.length === 3 ? escaped : plain;
    return `(?:${plain}|${escaped})`;
  });
}

/**
 * A regular expression for the request's target as it is sent. Every sign of the URL is written as `\xNN`,
 * so none can end a string, name a variable or open a placeholder in a configuration file.
 */
export function targetPattern({ path, query }: Rule): string {
  const end = query === null ? '(?:\\?|$)' : `${patternOf(query, '?&=+#/')}$`;
  return `^${patternOf(path, '/?#')}${end}`;
}
