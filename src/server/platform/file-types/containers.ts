import { KiB } from '../sizes.js';
import type { Sampler } from './sampler.js';

const streamTypes = new Map([
  ['WordDocument', 'application/msword'],
  ['Workbook', 'application/vnd.ms-excel'],
  ['Book', 'application/vnd.ms-excel'],
  ['PowerPoint Document', 'application/vnd.ms-powerpoint'],
  ['VisioDocument', 'application/vnd.visio'],
  ['__properties_version1.0', 'application/vnd.ms-outlook'],
]);
const entryLength = 128;
const lastSector = 0xfffffffa;
const maxDirectorySectors = 256;

/** The directory of a compound file (MS-CFB §2.6), whose sectors form a chain in the allocation table. */
async function readDirectory(file: Sampler): Promise<Buffer> {
  const header = await file.read(0, 512);
  const sectorLength = 2 ** header.readUInt16LE(30);
  const perSector = sectorLength / 4;
  const offsetOf = (sector: number) => (sector + 1) * sectorLength;
  const numberIn = async (sector: number, index: number) =>
    (await file.read(offsetOf(sector) + index * 4, 4)).readUInt32LE();

  async function tableSector(index: number): Promise<number> {
    // The header lists the first 109. A chain of sectors, each ending in the next one's number, lists the rest.
    if (index < 109) return header.readUInt32LE(76 + index * 4);
    let list = header.readUInt32LE(68);
    let rest = index - 109;
    for (; rest >= perSector - 1; rest -= perSector - 1) list = await numberIn(list, perSector - 1);
    return numberIn(list, rest);
  }

  if (sectorLength !== 512 && sectorLength !== 4096) return Buffer.alloc(0);
  const sectors: number[] = [];
  let sector = header.readUInt32LE(48);
  while (sector <= lastSector && offsetOf(sector) < file.size && sectors.length < maxDirectorySectors) {
    sectors.push(sector);
    sector = await numberIn(await tableSector(Math.floor(sector / perSector)), sector % perSector);
  }
  const parts: Buffer[] = [];
  for (const each of sectors) parts.push(await file.read(offsetOf(each), sectorLength));
  return Buffer.concat(parts);
}

/** An old Office file, by the streams at its root. Those further down belong to embedded documents. */
export async function compoundFileType(file: Sampler): Promise<string | undefined> {
  const directory = await readDirectory(file);
  // A set visits what is added while it is walked, and nothing twice.
  const siblings = new Set([directory.readUInt32LE(76)]);
  for (const index of siblings) {
    const entry = directory.subarray(index * entryLength, (index + 1) * entryLength);
    if (entry.length < entryLength) continue;
    const type = streamTypes.get(entry.toString('utf16le', 0, Math.max(0, entry.readUInt16LE(64) - 2)));
    if (type) return type;
    siblings.add(entry.readUInt32LE(68)).add(entry.readUInt32LE(72));
  }
  return undefined;
}

const maxBoxes = 200;

/** The kinds of track in an MP4, such as `soun` and `vide`, from the boxes moov, trak, mdia and hdlr. */
async function trackKinds(file: Sampler): Promise<string[]> {
  const kinds: string[] = [];
  for (let [at, boxes] = [0, 0]; at + 20 <= file.size && boxes < maxBoxes; boxes++) {
    const box = await file.read(at, 20);
    const name = box.toString('latin1', 4, 8);
    const length = box.readUInt32BE();
    if (name === 'hdlr') kinds.push(box.toString('latin1', 16, 20));
    if (length === 0 || name === 'moof') break;
    if (name === 'moov' || name === 'trak' || name === 'mdia') at += 8;
    else at += length === 1 ? Number(box.readBigUInt64BE(8)) : length;
  }
  return kinds;
}

/** Recorders give sound the same brands as video, so the tracks decide. */
export async function mp4Type(file: Sampler): Promise<string | undefined> {
  const kinds = await trackKinds(file);
  return kinds.includes('soun') && !kinds.includes('vide') ? 'audio/mp4' : undefined;
}

/** WebM and Matroska name each track's codec near the start, as `A_…` for sound and `V_…` for video. */
export async function isSoundOnlyMatroska(file: Sampler): Promise<boolean> {
  const head = (await file.read(0, 64 * KiB)).toString('latin1');
  const kinds = [...head.matchAll(/\x86[\x85-\xa0]([AV])_[A-Z0-9]{3}/g)].map(([, kind]) => kind);
  // Unless the first cluster of frames is in sight, more tracks may follow.
  return kinds.includes('A') && !kinds.includes('V') && head.includes('\x1fC\xb6u');
}

/** MP3 after padding, which players skip. */
export async function isPaddedMp3(file: Sampler): Promise<boolean> {
  const head = await file.read(0, 64 * KiB);
  const start = head.findIndex((byte) => byte !== 0);
  return start > 0 && /^(fff[23ab]|ffe[23]|494433)/.test(head.toString('hex', start, start + 3));
}
