import { readFile, stat } from 'node:fs/promises';
import { getBOMEncoding } from '@exodus/bytes/encoding.js';
import { assumedEncoding, looksGarbled } from '../../../../contract/text.js';
import { charsetOf } from '../../file-types/text.js';
import { MiB } from '../../sizes.js';
import { ConversionError, unknownEncoding, unreadable } from '../conversion-error.js';
import type { ConversionSpec } from '../engines/engine.js';
import { warn } from './child.js';
import { decodeAs } from './decode.js';

const maxTextBytes = 256 * MiB;

/** For inputs that are parsed in memory. */
export async function readInputFile(path: string): Promise<Buffer> {
  if ((await stat(path)).size <= maxTextBytes) return readFile(path);
  throw new ConversionError('input_limit', `Text and mail files may have at most ${maxTextBytes / MiB} MiB`);
}

/** Text in the encoding that the caller names, or else in Unicode, or else in the one that the file declares. */
export function decodeInput(bytes: Buffer, { inputFormat, options }: ConversionSpec, declared?: string): string {
  const unicode = charsetOf(bytes, true);
  // ISO-2022-JP is all ASCII, so it would pass for UTF-8. It announces its letters with this escape.
  const escaped = unicode === 'utf-8' && bytes.includes('\x1b$B') ? 'iso-2022-jp' : undefined;
  const encoding = getBOMEncoding(bytes) ?? options.encoding ?? escaped ?? unicode ?? declared;
  const text = decodeAs(bytes, encoding ?? assumedEncoding);
  if (text.includes('\0')) throw unreadable(inputFormat, 'it is not text');
  if (encoding !== unicode && encoding && text.includes('\uFFFD')) {
    const line = text.slice(0, text.indexOf('\uFFFD')).split('\n').length;
    throw unknownEncoding(`Line ${line} is not valid ${encoding}`);
  }
  if (encoding) return text;
  if (looksGarbled(text)) throw unknownEncoding('The text is not all UTF-8, and does not read as Western European');
  warn('encoding_assumed', 'The text was read as Windows-1252. If letters look wrong, name its encoding.');
  return text;
}

export const readText = async (spec: ConversionSpec): Promise<string> =>
  decodeInput(await readInputFile(spec.input), spec);
