import { isUtf8 } from 'node:buffer';
import { getBOMEncoding } from '@exodus/bytes/encoding.js';
import { getEncoding } from 'encoding-sniffer';
import iconv from 'iconv-lite';
import { assumedEncoding, decodeText, encodingNamed } from '../../../../../contract/text.js';
import { KiB } from '../../../../platform/sizes.js';
import { resolveUrl } from '../../fetching/index.js';

export interface Source {
  url: string;
  bytes: Uint8Array;
  /** From the `Content-Type` header. */
  charset?: string | undefined;
}

export type Resolver = (reference: string) => string | undefined;

const headOf = (bytes: Uint8Array, length: number): string => Buffer.from(bytes.subarray(0, length)).toString('latin1');

/** A byte order mark wins, then `label`, then a `meta` within `lookAhead` bytes, then a guess. */
function decode(bytes: Uint8Array, label: string | undefined, lookAhead: number): { text: string; encoding: string } {
  // The sniffer lacks these encodings of the web.
  const rare = /<meta[^>]{1,100}charset=["']?((?:cs)?iso-?2022-?jp|iso-8859-8-i|x-mac-cyrillic)/i.exec(
    headOf(bytes, lookAhead),
  );
  const defaultEncoding = isUtf8(bytes) ? 'UTF-8' : assumedEncoding;
  const sniffed = () => encodingNamed(getEncoding(bytes, { maxBytes: lookAhead, defaultEncoding }));
  const encoding = getBOMEncoding(bytes) ?? encodingNamed(label ?? rare?.[1] ?? '') ?? sniffed() ?? assumedEncoding;
  return { text: decodeText(bytes, encoding), encoding };
}

export const decodeMarkup = ({ bytes, charset }: Source) => decode(bytes, charset, 64 * KiB);

export function decodeStylesheet({ bytes, charset }: Source): string {
  const declared = /^@charset "([^"]*)";/.exec(headOf(bytes, 100))?.[1];
  return decode(bytes, charset ?? declared, 4).text;
}

/** Browsers send a path as UTF-8, but a query in the encoding of its page. */
export function resolverFor(base: string, encoding = 'UTF-8'): Resolver {
  const isLegacy = !/^utf/i.test(encoding) && iconv.encodingExists(encoding);
  const escapeBytes = (text: string) =>
    iconv.encode(text, encoding).toString('hex').toUpperCase().replace(/../g, '%$&');
  const encodeQuery = (query: string) => query.replace(/\P{ASCII}+/gu, escapeBytes);
  return (reference) => {
    // These name the document itself, or a part of it.
    if (/^\s*(#|$)/.test(reference)) return undefined;
    return resolveUrl(isLegacy ? reference.replace(/\?.*/s, encodeQuery) : reference, base);
  };
}
