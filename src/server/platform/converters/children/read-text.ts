import { isUtf8 } from 'node:buffer';
import { readFile, stat } from 'node:fs/promises';
import { MiB } from '../../sizes.js';
import { ConversionError, unreadable } from '../conversion-error.js';

const maxTextBytes = 256 * MiB;

/** For inputs that are parsed in memory. */
export async function readInputFile(path: string): Promise<Buffer> {
  if ((await stat(path)).size <= maxTextBytes) return readFile(path);
  throw new ConversionError('input_limit', `Text and mail files may have at most ${maxTextBytes / MiB} MiB`);
}

/** Node's own decoder takes Windows-1252 for Latin-1 in some releases. */
export async function decodeAs(bytes: Uint8Array, encoding: string): Promise<string> {
  const { default: iconv } = await import('iconv-lite');
  const isKnown = iconv.encodingExists(encoding) && !/^(iso-8859-1|latin1|us-ascii)$/i.test(encoding);
  return iconv.decode(Buffer.from(bytes), isKnown ? encoding : 'windows-1252');
}

function utf16Of(bytes: Buffer): string | undefined {
  const mark = bytes.toString('hex', 0, 2);
  // Without a mark, the zero halves of Latin letters give it away.
  if (mark === 'fffe' || (bytes[0] && bytes[1] === 0 && bytes[2] && bytes[3] === 0)) return 'utf-16le';
  return mark === 'feff' || (bytes[0] === 0 && bytes[1] && bytes[2] === 0 && bytes[3]) ? 'utf-16be' : undefined;
}

/** A text file as people save it: UTF-8, UTF-16, what a web page declares, or else Windows-1252. */
export async function readText(path: string, format: string): Promise<string> {
  const bytes = await readInputFile(path);
  const declared = /<meta[^>]+charset=["']?([\w-]+)/i.exec(format === 'html' ? bytes.toString('latin1', 0, 4096) : '');
  const encoding = utf16Of(bytes) ?? (isUtf8(bytes) ? undefined : (declared?.[1] ?? 'windows-1252'));
  const text = encoding ? await decodeAs(bytes, encoding) : bytes.toString().replace(/^\uFEFF/, '');
  if (text.includes('\0')) throw unreadable(format, 'it is not text');
  return text;
}
