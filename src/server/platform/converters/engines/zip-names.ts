import { isAscii, isUtf8 } from 'node:buffer';
import type { Entry } from 'yauzl';
import { errorMessage } from '../../errors.js';
import { encrypted, unreadable } from '../conversion-error.js';

const encryptedFlag = 0x1;
const utf8Flag = 0x800;
/** The bytes that are accented letters in CP437. The rest of its upper half draws boxes and symbols. */
const isLatinLetter = (byte: number): boolean => byte <= 0x9a || (byte >= 0xa0 && byte <= 0xa5) || byte === 0xe1;

async function guessCharset(names: Buffer): Promise<string> {
  if (isUtf8(names)) return 'UTF-8';
  const japanese = (await import('iconv-lite')).default.decode(names, 'cp932');
  if (japanese.includes('\uFFFD')) return 'CP437';
  // An accented letter and its neighbour often make one valid kanji, but hardly ever two in a row.
  const hasWord = /[\u3040-\u30ff\u4e00-\u9fff]{2}/.test(japanese);
  const hasKanji = /[\u3040-\u30ff\u4e00-\u9fff]/.test(japanese);
  return hasWord || (hasKanji && !names.every(isLatinLetter)) ? 'CP932' : 'CP437';
}

/** The character set of the names that a ZIP does not mark as UTF-8, judged by its first `maxEntries`. */
export async function zipCharset(path: string, maxEntries: number): Promise<string> {
  const { default: yauzl } = await import('yauzl');
  const unmarked: Buffer[] = [];
  await new Promise<void>((resolve, reject) => {
    const refuse = (error: unknown) => reject(unreadable('zip', errorMessage(error)));
    yauzl.open(path, { lazyEntries: true, decodeStrings: false }, (error, zip) => {
      if (error) return reject(unreadable('zip', 'it is cut short, or of another format'));
      zip.on('error', refuse).on('close', resolve);
      zip.on('entry', ({ generalPurposeBitFlag: flags, fileNameRaw: name }: Entry) => {
        if (flags & encryptedFlag) reject(encrypted());
        if (!(flags & utf8Flag) && !isAscii(name)) unmarked.push(name.subarray(0, 256), Buffer.from('/'));
        if (flags & encryptedFlag || zip.entriesRead >= maxEntries) zip.close();
        else zip.readEntry();
      });
      zip.readEntry();
    });
  });
  // A name that was cut may end inside a character.
  return guessCharset(Buffer.concat(unmarked.filter((name) => name.length < 256)));
}
