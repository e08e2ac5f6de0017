import { fileTypeFromBlob, fileTypeFromBuffer } from 'file-type';
import { type Blobs, headLength, type StagedBlob } from '../blobs/index.js';
import { UnavailableError } from '../errors.js';
import { compoundFileType, isPaddedMp3, isSoundOnlyMatroska, mp4Type } from './containers.js';
import { isTextual, typeByName, unknownType } from './names.js';
import { Sampler } from './sampler.js';
import { asText, textType } from './text.js';

/** The commonest uploads, whose first bytes leave no doubt. */
const signatures: [RegExp, string][] = [
  [/^\xff\xd8\xff[^\xf7]/, 'image/jpeg'],
  [/^\x89PNG\r\n/, 'image/png'],
  [/^RIFF.{4}WEBP/s, 'image/webp'],
  [/^%PDF-/, 'application/pdf'],
];

/** Where file-type's name is not the one that browsers and tools go by. */
const usualNames: Record<string, string> = {
  'audio/x-m4a': 'audio/mp4',
  'video/matroska': 'video/x-matroska',
  'video/vnd.avi': 'video/x-msvideo',
};

const containers: Record<string, (file: Sampler) => Promise<string | undefined>> = {
  'application/x-cfb': compoundFileType,
  'video/mp4': mp4Type,
  'video/3gpp': mp4Type,
  'video/3gpp2': mp4Type,
  'video/quicktime': mp4Type,
  'video/x-m4v': mp4Type,
  'video/webm': async (file) => ((await isSoundOnlyMatroska(file)) ? 'audio/webm' : undefined),
  'video/matroska': async (file) => ((await isSoundOnlyMatroska(file)) ? 'audio/x-matroska' : undefined),
};

/** A malformed file is merely of no known type. A store that is down must not decide a file's type for good. */
function unlessUnavailable(error: unknown): undefined {
  if (error instanceof UnavailableError) throw error;
}

async function binaryType(file: Sampler): Promise<string | undefined> {
  const found =
    (await fileTypeFromBlob(file.asBlob()).catch(unlessUnavailable)) ??
    (file.gaveUp ? await fileTypeFromBuffer(file.head).catch(() => undefined) : undefined);
  const type = found?.mime.replace(/;.*/, '').toLowerCase();
  return type && ((await containers[type]?.(file).catch(unlessUnavailable)) ?? usualNames[type] ?? type);
}

async function typeOf(file: Sampler, filename: string): Promise<string> {
  const { head } = file;
  const start = head.toString('latin1', 0, 12);
  const signed = signatures.find(([signature]) => signature.test(start));
  if (signed) return signed[1];
  const named = typeByName(filename);
  // Readers look for the header in the first kibibyte, since web scripts often print something before it.
  const hasPdfHeader = /%PDF-\d/.test(head.toString('latin1', 0, 1024));
  // Text comes before the short signatures: "BMW,Audi" is no bitmap, and a UTF-16 mark starts no MP3.
  const text = asText(head);
  if (text !== undefined) return hasPdfHeader && named === 'application/pdf' ? named : textType(text, filename);
  const type = await binaryType(file);
  if (type === 'video/webm' && named === 'audio/webm') return named;
  if (type) return type;
  if (hasPdfHeader) return 'application/pdf';
  if (named === 'audio/mpeg' && (await isPaddedMp3(file).catch(unlessUnavailable))) return named;
  return isTextual(named) && !head.includes(0) ? named : unknownType;
}

/** The media type that the bytes show. Most files need no read: staging kept their first bytes. */
export async function detectType(blobs: Blobs, blob: StagedBlob, filename: string): Promise<string> {
  const head = blob.head ?? (await blobs.readAll(blob, { start: 0, end: Math.min(blob.size, headLength) - 1 }));
  return typeOf(new Sampler(blob.size, head, (range) => blobs.readAll(blob, range)), filename);
}

/** What `detectType` will say of a file that begins with `start`. Undefined if that depends on later bytes. */
export async function detectTypeByStart(start: Buffer, size: number, filename: string): Promise<string | undefined> {
  if (start.length < Math.min(size, headLength)) return undefined;
  const file = new Sampler(size, start.subarray(0, headLength), async (range) => start.subarray(range.start));
  const type = await typeOf(file, filename);
  return file.gaveUp ? undefined : type;
}
