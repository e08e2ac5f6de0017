// Decodes one picture of a format that libvips lacks.
import { move } from 'piscina';
import { requirePixels } from './engine.js';
import { asTiff, type Pixels } from './tiff.js';

export interface DecodeRequest {
  format: 'bmp' | 'heic' | 'ico';
  bytes: Uint8Array;
  icc: Uint8Array | undefined;
  hasAlpha: boolean;
  pixelLimit: number;
}

// The HEIC decoder prints its errors, and the process's output is not its to use.
console.log = () => {};

async function decodeBmp(source: Buffer, { hasAlpha }: DecodeRequest): Promise<Pixels> {
  // The masks of a long header count only with bit fields, but the decoder always applies them.
  if (source.readUInt16LE(28) >= 16 && source.readUInt32LE(30) === 0) source.writeUInt32LE(40, 14);
  const { width, height, data } = (await import('bmp-ts')).decode(source, { toRGBA: true });
  // Without a mask for it, the fourth byte is either transparency or, in most files, zero throughout.
  const isUnmasked = hasAlpha && source.readUInt32LE(14) === 40;
  const start = source.readUInt32LE(10);
  let isVisible = false;
  for (let pixel = 0; hasAlpha && pixel < width * height; pixel++) {
    const row = Math.floor(pixel / width);
    const storedRow = source.readInt32LE(22) > 0 ? height - 1 - row : row;
    if (isUnmasked) data[pixel * 4 + 3] = source[start + (storedRow * width + (pixel % width)) * 4 + 3] ?? 0;
    isVisible ||= data[pixel * 4 + 3] !== 0;
  }
  return { width, height, data, hasAlpha: isVisible };
}

async function decodeHeic(source: Buffer, { hasAlpha, pixelLimit }: DecodeRequest): Promise<Pixels> {
  const [first] = await (await import('heic-decode')).default.all({ buffer: source });
  if (!first) throw new Error('it holds no picture');
  const { width, height } = first as unknown as Pixels;
  requirePixels(width, height, 1, pixelLimit);
  return { width, height, data: new Uint8Array((await first.decode()).data.buffer), hasAlpha };
}

async function decodeIco(source: Buffer): Promise<Uint8Array> {
  const [icon] = await (await import('icojs')).decodeIco(source, 'image/png');
  if (!icon) throw new Error('it holds no picture');
  return new Uint8Array(icon.buffer);
}

export default async function decode(request: DecodeRequest): Promise<unknown> {
  const { format, bytes, icc } = request;
  const source = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  if (format === 'ico') return move(await decodeIco(source));
  return move(asTiff(await (format === 'bmp' ? decodeBmp : decodeHeic)(source, request), icc));
}
