import sharp from 'sharp';
import { beforeAll, describe, expect, test } from 'vitest';
import { bytesOf, describeWith, noise, picture, sha256, useServer } from '../support/index.js';
import {
  blue,
  bmp,
  green,
  heic,
  ico,
  inspect,
  near,
  paint,
  pngClaiming,
  quadrantColours,
  quadrants,
  red,
  white,
} from '../support/pictures.js';

const server = useServer();
let workspace;
let bucket;
let plain;
let stripes;
let count = 0;

const put = async (bytes) => workspace.put(bucket, `picture-${count++}`, await bytes);
const metadataOf = async ({ assetId }) =>
  (await workspace.api.ok('GET', `/api/assets/object/${assetId}/stat`)).metadata;
const upright = quadrantColours.map((colour) => near(colour));

async function variant(file, query, { accept = '*/*', ...options } = {}) {
  const response = await fetch(`${file.url}?${query}`, { headers: { accept } });
  const bytes = await bytesOf(response);
  expect(response.status, String(bytes)).toBe(200);
  expect(response.headers.get('etag')).toBe(`"${sha256(bytes)}"`);
  return {
    ...(await inspect(bytes, options)),
    bytes,
    headers: response.headers,
    type: response.headers.get('content-type'),
  };
}

async function refusal(file, query) {
  const response = await fetch(`${file.url}?${query}`);
  return [response.status, (await response.json()).message];
}

beforeAll(async () => {
  ({ workspace } = server);
  bucket = await workspace.addBucket();
  plain = await put(quadrants().png().toBuffer());
  stripes = await put(
    paint(300, 100, (x) => [red, green, blue][Math.floor(x / 100)])
      .png()
      .toBuffer(),
  );
});

describe('parameters', () => {
  test.each([
    ['w=60', [60, 40], 'jpeg'],
    ['height=20&format=png', [30, 20], 'png'],
    ['width=60&h=60&fm=webp&quality=90', [60, 40], 'webp'],
    ['w=60&h=60&fit=inside&fm=jpeg', [60, 40], 'jpeg'],
    ['w=60&h=60&fit=outside&fm=avif', [60, 40], 'avif'],
    ['w=600&allowUpscale=yes', [120, 80], 'jpeg'],
    ['w=50&h=50&fit=cover', [50, 50], 'jpeg'],
    ['w=600&h=400&fit=cover', [240, 160], 'jpeg'],
    ['w=600&h=300&fit=cover&allowUpscale=1', [600, 300], 'jpeg'],
    ['w=200&fit=cover', [200, 133], 'jpeg'],
    ['dpr=0.5', [60, 40], 'jpeg'],
    ['dpr=2', [240, 160], 'jpeg'],
    ['w=60&dpr=2', [60, 40], 'jpeg'],
  ])('%s gives %j as %s', async (query, size, format) => {
    expect(await variant(plain, query)).toMatchObject({ size, type: `image/${format}`, corners: upright });
  });

  test.each(['q=50', 'fit=cover', 'dpr=1', 'fit=cover&focus=auto&allowUpscale=true'])(
    '%s alone gives the original',
    async (query) => {
      expect((await variant(plain, query)).bytes).toEqual(await bytesOf(fetch(plain.url)));
    },
  );

  test.each([
    ['w=0', /w must be/],
    ['h=8001', /h must be/],
    ['w=1.5', /whole number/],
    ['w=', /w must be/],
    ['q=0', /1 to 100/],
    ['quality=101', /1 to 100/],
    ['dpr=5.1', /0.1 to 5/],
    ['w=4001&dpr=2', /multiplied by dpr/],
    ['fit=clamp', /fit must be/],
    ['fm=constructor', /fm must be/],
    ['allowUpscale=maybe', /allowUpscale must be/],
    ['w=510&h=10', /1:50/],
    ['w=10&focus=auto', /needs fit=cover/],
    ['fit=cover&fp-x=0.5', /together/],
    ['fp-x=0.5&fp-y=0.5', /need fit=cover/],
    ['fit=cover&fp-x=0&fp-y=1&focus=auto', /focus=auto/],
    ['fit=cover&fp-x=2&fp-y=0', /0 to 1/],
    ['w=10&w=10', /Duplicate param: w/],
    ['ref=a&ref=b', /Duplicate param: ref/],
    ['w=10&width=10', /alias/],
    ['w=10&sepia=1&invert', /^Unknown params: sepia, invert$/],
    ['w=9&h=9&fit=cover&fm=png&q=50&dpr=1&allowUpscale=1&fp-x=0&fp-y=0', /At most 8/],
    ['preset=card&h=10', /preset cannot/],
    ['showcase&w=10', /showcase cannot/],
    ['v=latest', /v must be/],
  ])('%s is refused', async (query, message) => {
    expect(await refusal(plain, query)).toEqual([400, expect.stringMatching(message)]);
  });

  test('a lower quality gives a smaller file', async () => {
    const grain = await put(
      sharp(noise(64 * 64 * 3), { raw: { width: 64, height: 64, channels: 3 } })
        .png()
        .toBuffer(),
    );
    for (const format of ['jpg', 'webp', 'avif']) {
      const low = await variant(grain, `fm=${format}&q=30`);
      const high = await variant(grain, `fm=${format}&q=95`);
      expect(low.bytes.length).toBeLessThan(high.bytes.length / 1.5);
    }
  });

  test('only raster images are transformed', async () => {
    for (const bytes of ['<svg xmlns="http://www.w3.org/2000/svg"/>', '%PDF-1.4', 'text']) {
      expect(await refusal(await put(bytes), 'w=10')).toEqual([415, 'Transforms supported only for raster images']);
    }
  });
});

describe('cover crops', () => {
  const kept = async (file, query) => (await variant(file, `fit=cover&fm=png&${query}`)).at(0.5, 0.5);

  test.each([50, 150])('follow an explicit focal point at %i pixels', async (side) => {
    const box = `w=${side}&h=${side}`;
    expect(await kept(stripes, box)).toEqual(near(green));
    expect(await kept(stripes, `${box}&fp-x=0&fp-y=0.5`)).toEqual(near(red));
    expect(await kept(stripes, `${box}&focal-x=0.85&focal-y=1`)).toEqual(near(blue));
  });

  test('find the subject with focus=auto', async () => {
    const subject = [230, 40, 30];
    const scene = await put(
      paint(400, 100, (x, y) => (x > 310 && x < 390 && y > 10 && y < 90 ? subject : [128, 128, 128]))
        .png()
        .toBuffer(),
    );
    expect(await kept(scene, 'w=50&h=50')).toEqual(near([128, 128, 128]));
    expect(await kept(scene, 'w=50&h=50&focus=auto')).toEqual(near(subject));
  });

  test('follow the saved focal point, and are then not immutable', async () => {
    const path = `/api/platform/assets/${stripes.assetId}/focal-point`;
    const caching = async (query) => (await variant(stripes, `v=1&w=40&h=40&${query}`)).headers.get('cache-control');
    expect((await workspace.api.put(path, { body: { x: 1.2, y: 0 } })).status).toBe(422);
    expect((await (await workspace.addMember('viewer')).put(path, { body: { x: 0, y: 0 } })).status).toBe(403);
    expect(await workspace.api.ok('PUT', path, { body: { x: 0.912345, y: 0.5 } })).toEqual({ x: 0.9123, y: 0.5 });
    expect(await workspace.api.ok('GET', path)).toEqual({ x: 0.9123, y: 0.5 });
    expect(await kept(stripes, 'w=40&h=40')).toEqual(near(blue));
    expect(await kept(stripes, 'w=40&h=40&fp-x=0&fp-y=0')).toEqual(near(red));
    expect(await caching('fit=cover')).not.toContain('immutable');
    expect(await caching('fit=contain')).toContain('immutable');

    expect((await workspace.api.delete(path)).status).toBe(204);
    expect(await kept(stripes, 'w=40&h=40')).toEqual(near(green));
  });
});

describe('sources', () => {
  // What a camera stores, as a mirroring and then a clockwise turn of the upright picture.
  test.each([
    [1, false, 0],
    [2, true, 0],
    [3, false, 180],
    [4, true, 180],
    [5, true, 270],
    [6, false, 270],
    [7, true, 90],
    [8, false, 90],
  ])('EXIF orientation %i comes out upright', async (orientation, mirrored, turn) => {
    const stored = sharp(await quadrants().flop(mirrored).png().toBuffer()).rotate(turn);
    const file = await put(stored.withMetadata({ orientation }).jpeg({ quality: 95 }).toBuffer());
    expect((await metadataOf(file)).image).toMatchObject({ width: 120, height: 80 });
    expect(await variant(file, 'w=60')).toMatchObject({ size: [60, 40], corners: upright });
    for (const box of ['w=20&h=40', 'w=60&h=120']) {
      const rightEdge = await variant(file, `${box}&fit=cover&fp-x=1&fp-y=0.5&fm=png`);
      expect(rightEdge.corners).toEqual([upright[1], upright[1], upright[3], upright[3]]);
    }
  });

  test('transparency is kept, except in JPEG, where it is white', async () => {
    const file = await put(
      paint(40, 40, (x) => (x < 20 ? [...red, 255] : [0, 0, 0, 0]))
        .png()
        .toBuffer(),
    );
    expect((await variant(file, 'fm=jpg')).corners.slice(0, 2)).toEqual([near(red), near(white)]);
    for (const format of ['png', 'webp', 'avif', 'auto']) {
      expect((await variant(file, `fm=${format}`)).at(0.75, 0.5)[3]).toBeLessThan(5);
    }
  });

  test.each(['gif', 'webp'])(
    'an animated %s keeps its frames in WebP and gives its first elsewhere',
    async (format) => {
      const timing = { delay: [100, 200, 300], loop: 3 };
      const frames = paint(60, 120, (_, y) => [red, green, blue][Math.floor(y / 40)], { pageHeight: 40 });
      const file = await put(frames.toFormat(format, timing).toBuffer());
      expect((await metadataOf(file)).image).toMatchObject({ width: 60, height: 40, animated: true, frames: 3 });
      for (const [query, accept, type, size] of [
        ['w=30&fm=webp', '*/*', 'image/webp', [30, 60]],
        ['w=20&h=20&fit=cover&focus=auto&fm=webp', '*/*', 'image/webp', [20, 60]],
        ['w=60&h=60&fit=cover&fp-x=0&fp-y=0&fm=webp', '*/*', 'image/webp', [60, 180]],
        ['w=30&fm=auto', 'image/avif,image/webp', 'image/webp', [30, 60]],
        ['w=30&fm=auto', '*/*', 'image/gif', [30, 60]],
      ]) {
        const moving = await variant(file, query, { accept, animated: true });
        expect(moving).toMatchObject({ type, size, pages: 3, ...timing });
        expect([1, 3, 5].map((sixth) => moving.at(0.5, sixth / 6))).toEqual([near(red), near(green), near(blue)]);
      }
      for (const still of ['jpg', 'png', 'avif']) {
        expect(await variant(file, `w=30&fm=${still}`)).toMatchObject({
          size: [30, 20],
          corners: Array(4).fill(near(red)),
        });
      }
    },
  );

  const tone = [200, 90, 60];
  test.each([
    ['CMYK JPEG', (image) => image.withIccProfile('cmyk').toColourspace('cmyk').jpeg({ quality: 100 }), tone],
    ['CMYK TIFF', (image) => image.withIccProfile('cmyk').toColourspace('cmyk').tiff({ compression: 'lzw' }), tone],
    ['Display P3 JPEG', (image) => image.withIccProfile('p3').jpeg({ quality: 100 }), tone],
    ['Display P3 WebP', (image) => image.withIccProfile('p3').webp({ lossless: true }), tone],
    ['Lab TIFF', (image) => image.toColourspace('lab').tiff({ compression: 'lzw' }), tone],
    ['16-bit PNG', (image) => image.toColourspace('rgb16').png(), tone],
    ['palette PNG', (image) => image.png({ palette: true }), tone],
    ['grey JPEG', (image) => image.toColourspace('b-w').jpeg(), [123, 123, 123]],
    ['16-bit grey PNG', (image) => image.toColourspace('grey16').png(), [123, 123, 123]],
  ])('a %s gives sRGB pixels', async (name, encode, colour) => {
    const result = await variant(await put(encode(paint(40, 40, () => tone)).toBuffer()), 'w=20&fm=png');
    expect(result).toMatchObject({ space: 'srgb', hasProfile: false });
    // The way through a press profile and back deepens a colour a little.
    expect(result.at(0.5, 0.5)).toEqual(near(colour, name.startsWith('CMYK') ? 15 : 6));
  });

  test.each([
    ['8-bit BMP', () => bmp(8), { format: 'BMP', mode: 'P' }],
    ['24-bit BMP', () => bmp(24), { format: 'BMP', mode: 'RGB' }],
    ['32-bit BMP with an unused fourth byte', () => bmp(32), { format: 'BMP' }],
    ['BMP with a version 5 header and no masks', () => bmp(32, { headerLength: 124 }), { mode: 'RGB' }],
    ['ICO', ico, { format: 'ICO', width: 16, height: 8 }],
    ['TIFF', () => quadrants().tiff().toBuffer(), { format: 'TIFF', mode: 'RGB' }],
    ['AVIF', () => quadrants().avif({ effort: 0 }).toBuffer(), { format: 'AVIF', animated: false, frames: 1 }],
  ])('%s is upright and opaque', async (_, make, image) => {
    const file = await put(make());
    expect((await metadataOf(file)).image).toMatchObject(image);
    expect((await variant(file, 'fm=png')).corners).toEqual(upright);
  });

  test('a BMP that uses its fourth byte keeps its transparency', async () => {
    const { corners } = await variant(await put(bmp(32, { alpha: [255, 0, 128, 255] })), 'fm=png');
    expect(corners.map((colour) => colour[3])).toEqual([255, 0, 128, 255]);
  });

  describeWith(['ffmpeg'], 'HEIC', () => {
    test('a turned Display P3 photo is upright and in sRGB', async () => {
      const onItsSide = paint(128, 64, (x) => (x < 64 ? tone : white));
      const file = await put(heic(await onItsSide.withIccProfile('p3').png().toBuffer()));
      expect((await metadataOf(file)).image).toMatchObject({ format: 'HEIC', width: 64, height: 128 });
      const result = await variant(file, 'w=32&fm=png');
      expect(result.size).toEqual([32, 64]);
      expect([result.at(0.5, 0.25), result.at(0.5, 0.75)]).toEqual([near(tone, 6), near(white)]);
    });
  });

  test('a location shows in the metadata and never in a variant', async () => {
    const exif = { IFD0: { Make: 'Acme' }, IFD3: { GPSLatitudeRef: 'N', GPSLatitude: '51/1 30/1 15/2' } };
    const file = await put(quadrants().withExif(exif).jpeg().toBuffer());
    expect((await metadataOf(file)).image.exif).toMatchObject({ Make: 'Acme', GPSLatitude: [51, 30, 7.5] });
    for (const format of ['jpg', 'png', 'webp', 'avif'])
      expect((await variant(file, `fm=${format}`)).exif).toBeUndefined();
  });

  test.each([
    [79, 36_861, [35, 16_383]],
    [16_384, 20, [16_383, 20]],
  ])('%i×%i is fitted into WebP', async (width, height, size) => {
    const result = await variant(await put(picture({ width, height, colour: '#ff0000' })), 'fm=webp');
    expect([result.size, result.at(0.5, 0.5)]).toEqual([size, near(red)]);
  });

  test('a JPEG that decoders warn about works', async () => {
    const jpeg = await quadrants().jpeg({ quality: 95 }).toBuffer();
    const scan = jpeg.indexOf(Buffer.from([0xff, 0xda]));
    const padded = Buffer.concat([jpeg.subarray(0, scan), Buffer.from([1, 2, 3]), jpeg.subarray(scan)]);
    await expect(sharp(padded).toBuffer()).rejects.toThrow(/extraneous/);
    expect((await variant(await put(padded), 'w=60')).corners).toEqual(upright);
  });

  test.each([
    ['JPEG', () => quadrants(600, 400).jpeg().toBuffer()],
    ['BMP', () => bmp(24)],
  ])('a truncated %s is refused, and its original still served', async (_, make) => {
    const whole = await make();
    const bytes = whole.subarray(0, Math.floor(whole.length * 0.6));
    const file = await put(bytes);
    expect(await refusal(file, 'w=60')).toEqual([422, expect.stringMatching(/^The image cannot be processed: ./)]);
    expect(await bytesOf(fetch(file.url))).toEqual(bytes);
  });

  test('too many pixels are refused, in the source and in the result', async () => {
    expect(await refusal(await put(pngClaiming(100_000, 100_000)), 'w=10')).toEqual([
      422,
      expect.stringMatching(/100000x100000.*100 megapixels/),
    ]);
    expect(await refusal(plain, 'w=4000&h=4000&fit=cover&allowUpscale=1&fm=avif')).toEqual([
      422,
      expect.stringMatching(/9 megapixels/),
    ]);
  });
});

test('fm=auto follows Accept', async () => {
  for (const [accept, type] of [
    ['image/avif,image/webp,*/*;q=0.8', 'image/avif'],
    ['image/avif;q=0, image/webp;q=0.5', 'image/webp'],
    ['image/*', 'image/jpeg'],
  ]) {
    const result = await variant(plain, 'w=60&fm=auto', { accept });
    expect(result).toMatchObject({ type, corners: upright });
    expect(result.headers.get('vary')).toBe('Accept');
  }
});
