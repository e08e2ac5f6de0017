import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { crc32 } from 'node:zlib';
import sharp from 'sharp';
import { findProgram } from './find-program.js';

export const red = [255, 0, 0];
export const green = [0, 255, 0];
export const blue = [0, 0, 255];
export const yellow = [255, 255, 0];
export const white = [255, 255, 255];
/** In reading order. */
export const quadrantColours = [red, green, blue, yellow];

/** A sharp pipeline of the pixels that `colourAt(x, y)` gives. */
export function paint(width, height, colourAt, raw = {}) {
  const channels = colourAt(0, 0).length;
  const data = Buffer.alloc(width * height * channels);
  for (let at = 0; at < width * height; at++) data.set(colourAt(at % width, Math.floor(at / width)), at * channels);
  return sharp(data, { raw: { width, height, channels, ...raw } });
}

const quadrantAt = (x, y, width, height) => (x < width / 2 ? 0 : 1) + (y < height / 2 ? 0 : 2);

export const quadrants = (width = 120, height = 80) =>
  paint(width, height, (x, y) => quadrantColours[quadrantAt(x, y, width, height)]);

/** A picture's stored values, with no profile or orientation applied. `at` takes fractions of its sides. */
export async function inspect(bytes, options = {}) {
  const image = sharp(bytes, { ignoreIcc: true, ...options });
  const { data, info } = await image.clone().ensureAlpha().raw().toBuffer({ resolveWithObject: true });
  const at = (x, y) => {
    const start = (Math.floor(y * info.height) * info.width + Math.floor(x * info.width)) * info.channels;
    return [...data.subarray(start, start + info.channels)];
  };
  const corners = [at(0.25, 0.25), at(0.75, 0.25), at(0.25, 0.75), at(0.75, 0.75)];
  return { ...(await image.metadata()), size: [info.width, info.height], at, corners };
}

/** For `toEqual`: a colour, opaque unless it says otherwise, give or take what compression does to it. */
export const near = ([r, g, b, alpha = 255], tolerance = 12) => ({
  asymmetricMatch: (actual) => [r, g, b, alpha].every((value, at) => Math.abs(value - actual[at]) <= tolerance),
  $$typeof: Symbol.for('jest.asymmetricMatcher'),
  toAsymmetricMatcher: () => `near ${[r, g, b, alpha]}`,
});

const numbers =
  (method, length) =>
  (...values) => {
    const bytes = Buffer.alloc(values.length * length);
    for (const [at, value] of values.entries()) bytes[method](value, at * length, length);
    return bytes;
  };
const le16 = numbers('writeUIntLE', 2);
const le32 = numbers('writeUIntLE', 4);
const be16 = numbers('writeUIntBE', 2);
const be32 = numbers('writeUIntBE', 4);

/** The quadrants as a 16×8 bitmap without its file header. `alpha` is the fourth byte of each quadrant. */
function bitmap(bits, { alpha = [0, 0, 0, 0], statedHeight = 8, headerLength = 40 } = {}) {
  const palette = bits === 8 ? quadrantColours.flatMap((colour) => [...colour.toReversed(), 0]) : [];
  const pixels = Array.from({ length: 16 * 8 }, (_, at) => {
    const quadrant = quadrantAt(at % 16, 7 - Math.floor(at / 16), 16, 8);
    return bits === 8 ? [quadrant] : [...quadrantColours[quadrant].toReversed(), alpha[quadrant]].slice(0, bits / 8);
  }).flat();
  const header = [
    le32(headerLength, 16, statedHeight),
    le16(1, bits),
    le32(0, pixels.length, 0, 0, palette.length / 4, 0),
  ];
  return Buffer.concat([...header, Buffer.alloc(headerLength - 40), Buffer.from(palette), Buffer.from(pixels)]);
}

export function bmp(bits, options) {
  const body = bitmap(bits, options);
  return Buffer.concat([Buffer.from('BM'), le32(14 + body.length, 0, 14 + body.length - 16 * bits), body]);
}

export function ico() {
  const body = Buffer.concat([bitmap(32, { alpha: [255, 255, 255, 255], statedHeight: 16 }), Buffer.alloc(4 * 8)]);
  return Buffer.concat([le16(0, 1, 1), Buffer.from([16, 8, 0, 0]), le16(1, 32), le32(body.length, 22), body]);
}

/** A small PNG whose header claims any size. */
export async function pngClaiming(width, height) {
  const png = await quadrants().png().toBuffer();
  be32(width, height).copy(png, 16);
  png.writeUInt32BE(crc32(png.subarray(12, 29)), 29);
  return png;
}

/** What ffmpeg writes to its output for the arguments, given `input`. */
export async function ffmpeg(args, input) {
  const run = promisify(execFile)(findProgram('ffmpeg'), ['-v', 'error', ...args.split(' '), '-'], {
    encoding: 'buffer',
  });
  run.child.stdin.end(input);
  return (await run).stdout;
}

export function box(name, ...parts) {
  const body = Buffer.concat(parts.map((part) => Buffer.from(part)));
  return Buffer.concat([be32(body.length + 8), Buffer.from(name), body]);
}

/** A HEIC as phones write it: stored on its side with a rotation, and with the profile of `png`. Needs ffmpeg. */
export async function heic(png) {
  const { width, height, icc } = await sharp(png).metadata();
  const encoding = '-c:v libx265 -x265-params log-level=none:pools=none -pix_fmt yuvj420p -colorspace bt470bg';
  const video = await ffmpeg(`-f png_pipe -i - ${encoding} -tag:v hvc1 -movflags empty_moov -f mp4`, png);
  const copy = (name) => {
    const start = video.indexOf(name) - 4;
    return video.subarray(start, start + video.readUInt32BE(start));
  };
  const data = copy('mdat');
  const version0 = be32(0);
  const properties = [
    copy('hvcC'),
    box('ispe', version0, be32(width, height)),
    box('colr', 'prof', icc),
    box('irot', [3]),
  ];
  const head = (dataAt) =>
    Buffer.concat([
      box('ftyp', 'heic', version0, 'mif1heic'),
      box(
        'meta',
        version0,
        box('hdlr', version0, be32(0), 'pict', Buffer.alloc(13)),
        box('pitm', version0, be16(1)),
        box('iloc', version0, be16(0x4400, 1, 1, 0, 1), be32(dataAt, data.length - 8)),
        box('iinf', version0, be16(1), box('infe', be32(0x02000000), be16(1, 0), 'hvc1\0')),
        box('iprp', box('ipco', ...properties), box('ipma', version0, be32(1), be16(1), [4, 0x81, 2, 3, 0x84])),
      ),
    ]);
  return Buffer.concat([head(head(0).length + 8), data]);
}
