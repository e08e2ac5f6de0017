import iconv from 'iconv-lite';
import { looksGarbled } from '../../../../contract/text.js';
import { unknownEncoding } from '../conversion-error.js';
import { warn } from './child.js';
import { decodeAs } from './decode.js';

const examples = 'cp850, ibm866, gbk or shift_jis';

/** CP437 has boxes, Greek and signs where other code pages have letters. */
const isWestern = (text: string): boolean => !/[\u0391-\u03c9\u207f-\u25ff¢¥¬÷ƒ]/.test(text) && !looksGarbled(text);

/**
 * Kana and common kanji start with a byte below 0xa0, which Chinese and Korean letters never do. An accented letter
 * and its neighbour often make one valid kanji, but hardly ever two in a row.
 */
function isJapanese(text: string, asWestern: string): boolean {
  const letters = text.match(/[\u3040-\u30ff\u4e00-\u9fff]/g) ?? [];
  const countBelow = (byte: number) =>
    letters.filter((letter) => (iconv.encode(letter, 'cp932')[0] ?? 0) < byte).length;
  if (/[\uFFFD\p{Co}]/u.test(text) || countBelow(0xa0) * 2 <= letters.length) return false;
  if (/[\u3040-\u30ff\u4e00-\u9fff]{2}/.test(text)) return true;
  // Lone ones count only if they are everyday kanji, with no half-width kana beside them.
  return countBelow(0x99) === letters.length && !/[\uff61-\uff9f]/.test(text) && !isWestern(asWestern);
}

/** A ZIP does not say in which code page Windows wrote its names. These two are read without being named. */
function assumedEncoding(names: Uint8Array[]): string {
  const readAs = (encoding: string) => names.map((name) => decodeAs(name, encoding)).join('\n');
  const western = readAs('cp437');
  const encoding = isJapanese(readAs('shift_jis'), western) ? 'shift_jis' : isWestern(western) && 'cp437';
  if (!encoding) throw unknownEncoding('The names in the archive are neither Unicode, CP437 nor Shift JIS', examples);
  warn('encoding_assumed', `Names in the archive were read as ${encoding}. If they look wrong, name their encoding.`);
  return encoding;
}

/** Names that are not Unicode. */
export function decodeNames(names: Uint8Array[], named: string | undefined): string[] {
  if (names.length === 0) return [];
  const encoding = named ?? assumedEncoding(names);
  const decoded = names.map((name) => decodeAs(name, encoding));
  if (decoded.some((name) => name.includes('\uFFFD'))) {
    throw unknownEncoding(`The names in the archive are not valid ${encoding}`, examples);
  }
  return decoded;
}
