import { isUtf8 } from 'node:buffer';
import { extension } from 'mime-types';
import { assumedEncoding, decodeText, encodingNamed } from '../../../../../contract/text.js';
import type { OutboundResponse } from '../../../../platform/outbound/index.js';
import { baseName } from '../../../library/files/index.js';
import { contentTypeOf, mediaTypeOfContent, mediaTypeOfName } from '../../fetching/index.js';
import { decodeEscapes } from '../maps/rules.js';

/** For text in which each character stands for a byte. Old sites write their names in Latin-1. */
function decodeBytes(text: string, charset = ''): string {
  const bytes = Buffer.from(text, 'latin1');
  return decodeText(bytes, encodingNamed(charset) ?? (isUtf8(bytes) ? 'utf-8' : assumedEncoding));
}

const decodeSegment = (segment: string, charset?: string): string => decodeBytes(decodeEscapes(segment), charset);

/** Mail's way to write other scripts, which browsers take too. */
function decodeWord(charset: string, kind: string, text: string): string {
  if (kind.toUpperCase() === 'B') return decodeBytes(Buffer.from(text, 'base64').toString('latin1'), charset);
  return decodeSegment(text.replaceAll('%', '%25').replaceAll('=', '%').replaceAll('_', ' '), charset);
}

/** Reads `Content-Disposition` as browsers do. A strict parser refuses what many scripts send, such as unquoted spaces. */
export function offeredName(header = ''): string {
  const parameters = new Map<string, string>();
  for (const [, name = '', quoted, bare] of header.matchAll(/([\w*]{1,32})\s*=\s*(?:"((?:\\"|[^"])*)"?|([^;]*))/g)) {
    if (!parameters.has(name.toLowerCase()))
      parameters.set(name.toLowerCase(), quoted?.replaceAll('\\"', '"') ?? bare ?? '');
  }
  const [, charset, extended] = /^([\w-]*)'[\w-]*'(.+)/.exec(parameters.get('filename*') ?? '') ?? [];
  if (extended) return baseName(decodeSegment(extended, charset)).trim();
  const plain = (parameters.get('filename') ?? parameters.get('filename*') ?? '').replace(/^'(.*)'$/, '$1');
  const name = /^=\?/.test(plain)
    ? plain.replace(/=\?([\w-]+)\?([bq])\?([^?]*)\?=\s*/gi, (_word, set, kind, text) => decodeWord(set, kind, text))
    : decodeSegment(plain);
  return baseName(name).trim();
}

/** An address such as `download.php?id=3` does not name its file, but the answer may. */
function nameFor(inUrl: string, response: OutboundResponse): string {
  if (mediaTypeOfName(inUrl)) return inUrl;
  const offered = offeredName(response.headers['content-disposition']).replace(/^\.+$/, '');
  if (/.\.[a-z]\w{0,7}$/i.test(offered) || mediaTypeOfName(offered)) return offered;
  const last = decodeSegment(baseName(new URL(response.url).pathname));
  if (mediaTypeOfName(last)) return last;
  const type = contentTypeOf(response);
  // Servers call scripts, data and much else plain text.
  const isNamed = type === 'text/plain' && /\.(?!php|aspx?|jsp|cgi)\w+$/i.test(inUrl);
  const suffix = type && !isNamed && mediaTypeOfContent(type) && extension(type);
  return `${offered || inUrl || 'index'}${suffix ? `.${suffix}` : ''}`;
}

/** The file's path on its host. */
export function keyForUrl(address: string, response: OutboundResponse): string {
  const folders = new URL(address).pathname.split('/').map((segment) => decodeSegment(segment));
  const name = nameFor(folders.pop() ?? '', response);
  return [...folders.filter(Boolean), name].map((part) => part.replace(/[\p{Cc}/\\]/gu, '_')).join('/');
}
