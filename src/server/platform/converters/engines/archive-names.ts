import { isUtf8 } from 'node:buffer';
import { type ConversionError, unknownEncoding } from '../conversion-error.js';
import { listNames, pluralize } from '../wording.js';
import type { Task } from './engine.js';

/** Where the C library knows an encoding by another name, or by this name knows only a part of it. */
const iconvNames: Record<string, string> = {
  shift_jis: 'CP932',
  'euc-kr': 'CP949',
  'windows-874': 'CP874',
  'x-mac-cyrillic': 'MAC-CYRILLIC',
  'iso-8859-8-i': 'ISO-8859-8',
};
export const iconvName = (encoding: string): string => iconvNames[encoding] ?? encoding.toUpperCase();

export const unknownNames = (): ConversionError =>
  unknownEncoding('The names in the archive cannot be read', 'windows-1252, koi8-r or shift_jis');

/** A name from bsdtar's listing, which writes the bytes that it cannot print as octal escapes. */
export function unescapeName(printed: string): string {
  const unescaped = Buffer.from(printed)
    .toString('latin1')
    .replace(/\\([0-3][0-7]{2}|.)/g, (_, code: string) =>
      code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : code === '\\' ? code : '\x01',
    );
  const bytes = Buffer.from(unescaped, 'latin1');
  if (!isUtf8(bytes)) throw unknownNames();
  return bytes.toString();
}

export const withoutRoot = (name: string): string => name.replace(/^(\.{0,2}\/)+/, '');

/** Windows forbids some signs, a dot or space at the end of a name, and the names of its devices. */
export const portableName = (name: string): string =>
  withoutRoot(name)
    .replace(/[:*?"<>|\p{Cc}]|(?<=[^/.])[. ](?=\/|$)/gu, '_')
    .replace(/(?<=^|\/)(con|prn|aux|nul|com[1-9]|lpt[1-9])(?=[./]|$)/gi, '$1_');

export function warnOfTwinNames({ warn }: Task, names: string[]): void {
  const files = [...new Set(names.map(withoutRoot))].filter((name) => !name.endsWith('/'));
  const last = new Map(files.map((name) => [name.toLowerCase(), name]));
  const twins = files.filter((name) => last.get(name.toLowerCase()) !== name);
  if (twins.length === 0) return;
  warn('approximated', `Windows and macOS unpack only one of the names that differ just in case: ${listNames(twins)}.`);
}

/** bsdtar's arguments that leave out what macOS adds to an archive, which other systems show as broken files. */
export function withoutMacMetadata({ warn }: Task, names: string[]): string[] {
  const metadata = names.filter((name) => /(^|\/)(__MACOSX\/|\._)/.test(name) && !name.endsWith('/'));
  if (metadata.length > 0) {
    warn('content_left_out', `Left out: ${pluralize(metadata.length, 'file')} of macOS metadata (__MACOSX and ._*).`);
  }
  return ['--exclude', '__MACOSX', '--exclude', '._*'];
}
