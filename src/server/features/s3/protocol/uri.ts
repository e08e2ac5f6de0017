import { refuse } from './errors.js';

const unreserved = /^[\w.~-]*$/;
const plainPath = /^[\w.~/-]*$/;

/** Escapes all but RFC 3986's unreserved characters, as signatures require. */
export function encodeComponent(text: string): string {
  if (unreserved.test(text)) return text;
  return encodeURIComponent(text).replace(/[!'()*]/g, (sign) => `%${sign.charCodeAt(0).toString(16).toUpperCase()}`);
}

export const encodePath = (path: string): string =>
  plainPath.test(path) ? path : encodeComponent(path).replaceAll('%2F', '/');

/** Node gives the bytes of URLs and headers as Latin-1. */
const asUtf8 = (text: string): string => (/[\x80-\xff]/.test(text) ? Buffer.from(text, 'latin1').toString() : text);

/** The form in which Node writes text to a header as UTF-8. */
export const asHeaderBytes = (text: string): string =>
  /[^ -~]/.test(text) ? Buffer.from(text).toString('latin1') : text;

export function decodePath(text: string): string {
  try {
    return text.includes('%') ? decodeURIComponent(asUtf8(text)) : asUtf8(text);
  } catch {
    return refuse('InvalidURI');
  }
}

const decodeField = (text: string): string => decodePath(text.includes('+') ? text.replaceAll('+', ' ') : text);

export type QueryPair = [name: string, value: string];

export function parseQuery(search: string): QueryPair[] {
  const pairs: QueryPair[] = [];
  for (const field of search.split('&')) {
    if (field === '') continue;
    const [name, value] = splitOnce(field, '=');
    pairs.push([decodeField(name), decodeField(value)]);
  }
  return pairs;
}

/** The text before the first separator, and the text after it. */
export function splitOnce(text: string, separator: string): [before: string, after: string] {
  const at = text.indexOf(separator);
  return at < 0 ? [text, ''] : [text.slice(0, at), text.slice(at + separator.length)];
}
