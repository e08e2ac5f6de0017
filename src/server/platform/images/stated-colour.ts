// libvips knows a picture's colours only from an ICC profile. These make one from the other ways of stating them.
import { crc32, deflateSync } from 'node:zlib';
import { KiB } from '../sizes.js';
import { type Chromaticities, type ColourSpace, iccProfile } from './icc-profile.js';

/** Colour is stated before the pixels, and within this many bytes. */
const headLength = 256 * KiB;
const maxPngChunks = 100;

const srgb: Chromaticities = [0.3127, 0.329, 0.64, 0.33, 0.3, 0.6, 0.15, 0.06];
const adobeRgb: ColourSpace = {
  chromaticities: [0.3127, 0.329, 0.64, 0.33, 0.21, 0.71, 0.15, 0.06],
  toLinear: (value) => value ** (563 / 256),
};
const srgbCurve = (value: number): number => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4);

/** HDR's reference white is 203 nits (BT.2408). Brighter light is squeezed into the top fifth. */
function fromNits(nits: number): number {
  const light = nits / 203;
  return light <= 0.8 ? light : 1 - 0.04 / (light - 0.6);
}

function pqCurve(value: number): number {
  const root = value ** (1 / 78.84375);
  return fromNits(10_000 * (Math.max(0, root - 0.8359375) / (18.8515625 - 18.6875 * root)) ** (1 / 0.1593017578125));
}

function hlgCurve(value: number): number {
  const scene = value <= 0.5 ? value ** 2 / 3 : (Math.exp((value - 0.55991073) / 0.17883277) + 0.28466892) / 12;
  return fromNits(1000 * scene ** 1.2);
}

/** By their numbers in ITU-T H.273. Browsers show the rest as sRGB, or so near it that nobody sees a difference. */
const primariesByCode: Record<number, Chromaticities> = {
  9: [0.3127, 0.329, 0.708, 0.292, 0.17, 0.797, 0.131, 0.046],
  11: [0.314, 0.351, 0.68, 0.32, 0.265, 0.69, 0.15, 0.06],
  12: [0.3127, 0.329, 0.68, 0.32, 0.265, 0.69, 0.15, 0.06],
};
const curvesByCode: Record<number, ColourSpace['toLinear']> = {
  5: (value) => value ** 2.8,
  8: (value) => value,
  16: pqCurve,
  17: (value) => value ** 2.6,
  18: hlgCurve,
};

function codedSpace(primaries = 1, transfer = 13): ColourSpace | undefined {
  const chromaticities = primariesByCode[primaries];
  const toLinear = curvesByCode[transfer];
  if (!chromaticities && !toLinear) return undefined;
  return { chromaticities: chromaticities ?? srgb, toLinear: toLinear ?? srgbCurve };
}

/** The profile for an AVIF or HEIC that states its colours by number, unless they are sRGB. */
export function heifProfile(bytes: Buffer): Buffer | undefined {
  const head = bytes.subarray(0, headLength);
  const at = head.indexOf('colrnclx');
  if (at < 0 || at + 12 > head.length || head.includes('colrprof') || head.includes('colrrICC')) return undefined;
  const space = codedSpace(head.readUInt16BE(at + 8), head.readUInt16BE(at + 10));
  return space && iccProfile(space);
}

/** The chunks before a PNG's pixels, by name. */
export function pngChunks(bytes: Buffer): Map<string, Buffer> {
  const chunks = new Map<string, Buffer>();
  for (let at = 8, count = 0; at + 8 <= bytes.length && count < maxPngChunks; count++) {
    const name = bytes.toString('latin1', at + 4, at + 8);
    if (name === 'IDAT') break;
    const end = at + 8 + bytes.readUInt32BE(at);
    chunks.set(name, bytes.subarray(at + 8, end));
    at = end + 4;
  }
  return chunks;
}

function pngSpace(chunks: Map<string, Buffer>): ColourSpace | undefined {
  if (chunks.has('iCCP')) return undefined;
  const codes = chunks.get('cICP');
  if (codes) return codedSpace(codes[0], codes[1]);
  const numberIn = (name: string, at: number) => {
    const chunk = chunks.get(name);
    return (chunk && chunk.length >= at * 4 + 4 && chunk.readUInt32BE(at * 4) / 100_000) || undefined;
  };
  const gamma = numberIn('gAMA', 0);
  if (!gamma || chunks.has('sRGB')) return undefined;
  const chromaticities = srgb.map((usual, at) => numberIn('cHRM', at) ?? usual) as Chromaticities;
  const isUsual = chromaticities.every((value, at) => Math.abs(value - (srgb[at] ?? 0)) < 0.005);
  // Many programs write a gamma of 2.2 to mean sRGB.
  if (isUsual && Math.abs(gamma * 2.2 - 1) < 0.05) return undefined;
  return { chromaticities, toLinear: (value) => value ** (1 / gamma) };
}

/** A PNG with a profile for what its cICP, gAMA and cHRM chunks state. */
export function withPngProfile(bytes: Buffer): Buffer {
  const space = pngSpace(pngChunks(bytes));
  if (!space) return bytes;
  const afterHeader = 33;
  const isGrey = ((bytes[25] ?? 0) & 2) === 0;
  const body = Buffer.concat([Buffer.from('iCCPstated\0\0'), deflateSync(iccProfile(space, isGrey))]);
  const chunk = Buffer.concat([Buffer.alloc(4), body, Buffer.alloc(4)]);
  chunk.writeUInt32BE(body.length - 4);
  chunk.writeUInt32BE(crc32(body), body.length + 4);
  return Buffer.concat([bytes.subarray(0, afterHeader), chunk, bytes.subarray(afterHeader)]);
}

/** EXIF's interoperability index `R03`, in either byte order: a camera's mark for Adobe RGB (DCF 2.0). */
const adobeRgbMarks = ['010002000400000052303300', '000100020000000452303300'].map((hex) => Buffer.from(hex, 'hex'));

/** The segments before a JPEG's pixels. Where they cannot be followed, as much as might hold them. */
function jpegHead(bytes: Buffer): Buffer {
  const head = bytes.subarray(0, headLength);
  const startOfScan = 0xda;
  for (let at = 2; at + 4 <= head.length && head[at] === 0xff; at += 2 + head.readUInt16BE(at + 2)) {
    if (head[at + 1] === startOfScan) return head.subarray(0, at);
  }
  return head;
}

/** A JPEG with a profile, if its camera was set to Adobe RGB. */
export function withJpegProfile(bytes: Buffer): Buffer {
  const head = jpegHead(bytes);
  if (!adobeRgbMarks.some((mark) => head.includes(mark)) || head.includes('ICC_PROFILE\0')) return bytes;
  const segment = Buffer.concat([Buffer.from('\xff\xe2\0\0ICC_PROFILE\0\x01\x01', 'latin1'), iccProfile(adobeRgb)]);
  segment.writeUInt16BE(segment.length - 2, 2);
  return Buffer.concat([bytes.subarray(0, 2), segment, bytes.subarray(2)]);
}
