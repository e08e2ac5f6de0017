import { fileTypeFromBuffer } from 'file-type';
import { lookup } from 'mime-types';
import { type Blobs, headLength, type StagedBlob } from '../blobs/index.js';

export const unknownType = 'application/octet-stream';

/** The media type that the bytes show. Text cannot show its subtype, so there the extension picks it. */
export async function detectType(blobs: Blobs, blob: StagedBlob, filename: string): Promise<string> {
  const head = blob.head ?? (await blobs.readAll(blob, { start: 0, end: Math.min(blob.size, headLength) - 1 }));
  const detected = (await fileTypeFromBuffer(head).catch(() => undefined))?.mime.split(';')[0];
  if (detected && detected !== 'application/xml') return detected;
  if (head.includes(0)) return detected ?? unknownType;
  const named = lookup(filename);
  return named && isTextual(named) ? named : (detected ?? 'text/plain');
}

export const isTextual = (type: string): boolean => /^text\/|[/+](json|xml|javascript|yaml|toml)$/.test(type);
