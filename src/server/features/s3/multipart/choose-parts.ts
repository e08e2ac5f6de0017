import { MiB } from '../../../platform/sizes.js';
import { algorithms, type Checksum } from '../payload/checksums.js';
import type { XmlElement } from '../payload/parse-xml.js';
import { refuse } from '../protocol/errors.js';
import { maxParts, type Part } from './parts.js';

const minPartBytes = 5 * MiB;

export interface ListedPart {
  number: number;
  md5: string;
  checksums: Checksum[];
}

export function parsePartList(document: XmlElement): ListedPart[] {
  const entries = document.all('Part');
  if (entries.length === 0 || entries.length > maxParts) refuse('MalformedXML', `List from 1 to ${maxParts} parts`);
  let previous = -1;
  return entries.map((entry) => {
    const [digits = '', etag] = [entry.field('PartNumber')?.trim(), entry.field('ETag')];
    if (!/^\d{1,9}$/.test(digits) || etag === undefined) refuse('MalformedXML', 'Each part needs PartNumber and ETag');
    const number = Number(digits);
    if (number <= previous) refuse('InvalidPartOrder');
    previous = number;
    const checksums = algorithms.flatMap((algorithm) => {
      const value = entry.field(`Checksum${algorithm}`)?.trim();
      return value ? [{ algorithm, value }] : [];
    });
    return { number, md5: etag.trim().replaceAll('"', '').toLowerCase(), checksums };
  });
}

/** The stored parts that the list names, if it describes each of them rightly. */
export function chooseParts(listed: ListedPart[], stored: Part[]): Part[] {
  const byNumber = new Map(stored.map((part) => [part.number, part]));
  const chosen = listed.map(({ number, md5, checksums }) => {
    const part = byNumber.get(number);
    const agrees = ({ algorithm, value }: Checksum) =>
      algorithm === part?.checksum_algorithm && value === part.checksum;
    const isRight = part?.md5 === md5 && checksums.every(agrees);
    return isRight ? part : refuse('InvalidPart', undefined, { PartNumber: String(number) });
  });
  const small = chosen.slice(0, -1).find((part) => part.size < minPartBytes);
  if (!small) return chosen;
  const fields = { PartNumber: `${small.number}`, ProposedSize: `${small.size}`, MinSizeAllowed: `${minPartBytes}` };
  return refuse('EntityTooSmall', undefined, fields);
}
