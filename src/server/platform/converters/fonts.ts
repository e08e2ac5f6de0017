import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { MiB } from '../sizes.js';

/** A letter of each major script, under the Debian package that draws it. */
export const scriptSamples: Record<string, Record<string, string>> = {
  'fonts-noto-core': {
    Greek: 'α',
    Cyrillic: 'я',
    Armenian: 'ա',
    Georgian: 'ა',
    Hebrew: 'א',
    Arabic: 'ع',
    Devanagari: 'क',
    Bengali: 'ক',
    Gurmukhi: 'ਕ',
    Gujarati: 'ક',
    Odia: 'କ',
    Tamil: 'க',
    Telugu: 'క',
    Kannada: 'ಕ',
    Malayalam: 'ക',
    Sinhala: 'ක',
    Thai: 'ก',
    Lao: 'ກ',
    Khmer: 'ក',
    Myanmar: 'က',
    Tibetan: 'ཀ',
    Ethiopic: 'ሀ',
  },
  'fonts-noto-cjk': { Chinese: '汉', Japanese: 'あ', Korean: '한' },
  'fonts-noto-color-emoji': { emoji: '🥳' },
};

/** Those of the characters that no installed font has. None if fontconfig cannot be asked. */
export async function withoutGlyphs(characters: string[]): Promise<string[]> {
  if (characters.length === 0) return [];
  const listing = promisify(execFile)('fc-list', ['--format', '%{charset} '], { maxBuffer: 256 * MiB });
  const ranges = (await listing.catch(() => undefined))?.stdout;
  if (ranges === undefined) return [];
  const covered = new Uint8Array(0x110000);
  for (const range of new Set(ranges.split(' ').filter(Boolean))) {
    const [first = 0, last = first] = range.split('-').map((hex) => Number.parseInt(hex, 16));
    covered.fill(1, first, last + 1);
  }
  return characters.filter((character) => !covered[character.codePointAt(0) ?? 0]);
}
