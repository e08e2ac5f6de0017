// Pictures that state their colours without a profile, and pictures that a decoder only half understands.
import { crc32 } from 'node:zlib';
import sharp from 'sharp';
import { beforeAll, expect, test } from 'vitest';
import { up } from '../../dist/server/app/migrations/0075-conversion-warnings.js';
import { bytesOf } from '../support/files.js';
import { useServer } from '../support/index.js';
import { inspect, near, paint } from '../support/pictures.js';

const server = useServer();
let bucket;

beforeAll(async () => {
  bucket = await server.workspace.addBucket();
});

async function variantOf(name, bytes) {
  const { url } = await server.workspace.put(bucket, name, await bytes);
  return fetch(`${url}?w=16&fm=png`);
}

const vivid = [230, 30, 40];
const plain = (colour) => paint(32, 32, () => colour);

/** sharp states colours only by a profile, so that box is written over. */
async function avifStating(colour, primaries, transfer) {
  const avif = await plain(colour).withIccProfile('srgb').avif({ quality: 100 }).toBuffer();
  avif.set([...Buffer.from('colrnclx'), 0, primaries, 0, transfer, 0, 6, 0x80], avif.indexOf('colr'));
  return avif;
}

function uint32s(...values) {
  return Buffer.from(Uint32Array.from(values).buffer).swap32();
}

async function pngStating(image, chunks) {
  const png = await image.png().toBuffer();
  const added = Object.entries(chunks).flatMap(([name, data]) => {
    const body = Buffer.concat([Buffer.from(name), Buffer.from(data)]);
    return [uint32s(data.length), body, uint32s(crc32(body))];
  });
  return Buffer.concat([png.subarray(0, 33), ...added, png.subarray(33)]);
}

/** As a camera writes it: EXIF's interoperability index says `R03`, and there is no profile. */
async function adobeRgbJpeg(colour) {
  const jpeg = await plain(colour).jpeg({ quality: 100 }).toBuffer();
  const directory = (entry) => `0001${entry}00000000`;
  const entries = ['87690004000000010000001a', 'a0050004000000010000002c', '000100020000000452303300'];
  const exif = Buffer.from(`ffe100464578696600004d4d002a00000008${entries.map(directory).join('')}`, 'hex');
  return Buffer.concat([jpeg.subarray(0, 2), exif, jpeg.subarray(2)]);
}

async function avifSequence() {
  const avif = await plain(vivid).avif({ quality: 100 }).toBuffer();
  avif.write('avis', 8);
  return avif;
}

const p3 = uint32s(31_270, 32_900, 68_000, 32_000, 26_500, 69_000, 15_000, 6000);

test.each([
  ['p3.avif', () => avifStating([211, 56, 52], 12, 13), vivid],
  ['bt2020.avif', () => avifStating([188, 74, 49], 9, 13), vivid],
  // 51 nits, a quarter of the reference white.
  ['pq.avif', () => avifStating([113, 113, 113], 9, 16), [137, 137, 137]],
  ['animated.avif', avifSequence, vivid],
  ['cicp.png', () => pngStating(plain([211, 56, 52]), { cICP: [12, 13, 0, 1] }), vivid],
  ['deep.png', () => pngStating(plain([211, 56, 52]).toColourspace('rgb16'), { cICP: [12, 13, 0, 1] }), vivid],
  ['chrm.png', () => pngStating(plain([210, 59, 55]), { gAMA: uint32s(45_455), cHRM: p3 }), vivid],
  ['linear.png', () => pngStating(plain([128, 128, 128]), { gAMA: uint32s(100_000) }), [188, 188, 188]],
  [
    'grey.png',
    () => pngStating(plain([128, 128, 128]).toColourspace('b-w'), { gAMA: uint32s(100_000) }),
    [188, 188, 188],
  ],
  ['usual.png', () => pngStating(plain([20, 20, 20]), { gAMA: uint32s(45_455) }), [20, 20, 20]],
  ['senseless.png', () => pngStating(plain(vivid), { gAMA: [0, 0], cHRM: [1] }), vivid],
  ['camera.jpg', () => adobeRgbJpeg([197, 35, 44]), vivid],
])('%s has the colour that a browser shows', async (name, make, colour) => {
  const picture = await inspect(await bytesOf(variantOf(name, make())));
  expect(picture.at(0.5, 0.5)).toEqual(near(colour, 5));
});

test('a TIFF whose pixels cannot be decoded is an error', async () => {
  const tiff = await plain(vivid).tiff({ compression: 'deflate' }).toBuffer();
  const unknown = Buffer.from(tiff);
  unknown.writeUInt16LE(50_000, tiff.indexOf(Buffer.from('0301030001000000', 'hex')) + 8);
  expect((await sharp(unknown).metadata()).width).toBe(32);
  expect((await variantOf('zstd.tiff', unknown)).status).toBe(422);
  expect((await variantOf('damaged.tiff', Buffer.from(tiff).fill(7, 8, 20))).status).toBe(422);
  expect((await variantOf('whole.tiff', tiff)).status).toBe(200);
});

test('an upgrade drops the variants that may have the wrong colours, and no others', async () => {
  const { workspace } = server;
  const sources = { 'old.png': plain(vivid).png(), 'old.jpg': plain(vivid).jpeg() };
  const urls = [];
  for (const [name, image] of Object.entries(sources)) {
    urls.push(`${(await workspace.put(bucket, name, await image.toBuffer())).url}?w=7`);
    await bytesOf(fetch(urls.at(-1)));
  }
  const kept = async () => {
    const join = 'from renditions join revisions on revisions.id = revision_id';
    return (await server.sql(`select revisions.mime ${join} where renditions.key like '7,%' order by 1`)).map(
      ({ mime }) => mime,
    );
  };
  expect(await kept()).toEqual(['image/jpeg', 'image/png']);
  await up({ run: (_addColumn, dropVariants) => server.sql(dropVariants) });
  expect(await kept()).toEqual(['image/jpeg']);
});
