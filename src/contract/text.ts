// How bytes become text, for the server and the dashboard alike.
import { legacyHookDecode, normalizeEncoding } from '@exodus/bytes/encoding-browser.js';

/** As the WHATWG Encoding Standard decodes: a byte order mark wins over `encoding`. */
export const decodeText = (bytes: Uint8Array, encoding = 'utf-8'): string => legacyHookDecode(bytes, encoding);

/** What people's text is taken for if it is not Unicode and nobody names its encoding. Excel saves CSV in it. */
export const assumedEncoding = 'windows-1252';

/** Windows' numbers for the encodings that the standard knows by other names. */
const codePages: Record<string, string> = {
  874: 'windows-874',
  932: 'shift_jis',
  936: 'gbk',
  949: 'euc-kr',
  950: 'big5',
  1200: 'utf-16le',
  1201: 'utf-16be',
  10000: 'macintosh',
  20866: 'koi8-r',
  21866: 'koi8-u',
  38598: 'iso-8859-8-i',
  50220: 'iso-2022-jp',
  50221: 'iso-2022-jp',
  50222: 'iso-2022-jp',
  51932: 'euc-jp',
  51949: 'euc-kr',
  54936: 'gb18030',
  65001: 'utf-8',
};

/** The standard name for a label such as `Latin1` or `cp932`, if `decodeText` knows it. */
export function encodingNamed(label: string): string | undefined {
  const page = Number(/^cp(\d+)$/i.exec(label)?.[1]);
  const isoPart = page > 28_590 && page <= 28_606 ? `iso-8859-${page - 28_590}` : undefined;
  const name = normalizeEncoding(codePages[page] ?? isoPart ?? label);
  return name && name !== 'replacement' ? name : undefined;
}

/** The code pages of DOS, in which Windows still writes the names in a ZIP, and Excel one kind of CSV. The standard lacks them. */
export const dosEncodings = ['cp437', 'cp720', 'cp737', 'cp775', 'cp850', 'cp852', 'cp857', 'cp862'];

/** What text in another encoding turns into when it is read as Western European. */
const garbling = [
  // Bytes that stand for nothing, and UTF-8.
  /[\x80-\x9f\uFFFD]|[ÂÃ][\xa1-\xbf]|â€/,
  // Other scripts give long runs of accents and signs.
  /(?![äöüõ]{3})[¢-©¬-¯±-¹¼-¾À-ÿƒ†‡ˆ‰Š‹ŒŽ˜š›œžŸ]{3}/,
  // Polish, Czech, Chinese and Japanese give signs and letters where Western words have none.
  /[£¤¥¦¨³¹¼¾ƒ†‡ˆ‰˜]\p{L}|\p{L}[¿¹¾¯]\p{L}|ì\p{L}|ø[íá]/u,
  // The Mac's small letters turn into capitals inside words.
  /\p{Ll}[ŠŒŽŸ]|\p{L}[ŠŒŽŸ]\p{Ll}/u,
  // Turkish gives Icelandic letters, without the vowels that Icelandic has too.
  /^(?![^áíóú]*[áíóú])[^ýþðÝÞ]*[ýþðÝÞ]/,
];

/** Whether text that was read as Western European shows that it is not. */
export const looksGarbled = (text: string): boolean => garbling.some((sign) => sign.test(text));
