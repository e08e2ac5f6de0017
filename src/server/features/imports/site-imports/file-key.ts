import { isUtf8 } from 'node:buffer';
import contentDisposition from 'content-disposition';
import { extension } from 'mime-types';
import { assumedEncoding, decodeText } from '../../../../contract/text.js';
import type { OutboundResponse } from '../../../platform/outbound/index.js';
import { baseName } from '../../library/files/index.js';
import { mediaTypeOfContent, mediaTypeOfName, siteOf } from './addresses.js';
import { contentTypeOf } from './fetch-from-site.js';

/** Old sites escape their names in Latin-1. */
function decodeSegment(segment: string): string {
  const latin1 = segment.replace(/%([\da-f]{2})/gi, (_escape, hex) => String.fromCharCode(Number.parseInt(hex, 16)));
  const bytes = Buffer.from(latin1, 'latin1');
  return decodeText(bytes, isUtf8(bytes) ? 'utf-8' : assumedEncoding);
}

const tidy = (name: string): string => name.replace(/[\p{Cc}/\\]/gu, '_');

function offeredName({ headers }: OutboundResponse): string | undefined {
  try {
    return baseName(contentDisposition.parse(headers['content-disposition'] ?? '').parameters.filename ?? '');
  } catch {
    return undefined;
  }
}

/** An address such as `download.php?id=3` does not name its file, but the answer may. */
function nameFor(inUrl: string, response: OutboundResponse): string {
  const last = decodeSegment(baseName(new URL(response.url).pathname));
  const named = [inUrl, offeredName(response), last].find((name) => name && mediaTypeOfName(name));
  if (named) return named;
  const type = contentTypeOf(response);
  const suffix = type && mediaTypeOfContent(type) && extension(type);
  return `${inUrl || 'index'}${suffix ? `.${suffix}` : ''}`;
}

/** The file's path on the site. Files of other hosts go under a folder with the host's name. */
export function keyOnSite(address: string, siteHost: string, response: OutboundResponse): string {
  const url = new URL(address);
  const folders = url.pathname.split('/').map(decodeSegment);
  const name = nameFor(folders.pop() ?? '', response);
  if (siteOf(url.host) !== siteOf(siteHost)) folders.unshift(url.hostname);
  return [...folders.filter(Boolean), name].map(tidy).join('/');
}
