import fc from 'fast-check';
import sharp from 'sharp';
import { beforeAll, describe, expect, test } from 'vitest';
import { bytesOf, noise, useServer } from '../support/index.js';
import { blue, green, near, paint, quadrants, red, white, yellow } from '../support/pictures.js';
import { boundsOf, refusalAt, renderedAt } from '../support/renders.js';

const server = useServer();
const black = [0, 0, 0];
const upright = [red, green, blue, yellow];
let bucket;
let plain;
let stripes;
let count = 0;

const put = async (image) => server.workspace.put(bucket, `picture-${count++}`, await image.toBuffer());
const variant = (file, query, options) => renderedAt(`${file.url}?${query}`, options);
const colours = (list) => list.map((colour) => near(colour));

beforeAll(async () => {
  bucket = await server.workspace.addBucket();
  plain = await put(quadrants().png());
  stripes = await put(paint(300, 100, (x) => [red, green, blue][Math.floor(x / 100)]).png());
});

describe('sizes, from 120×80', () => {
  test.each([
    ['w=60&h=60&fit=clip', [60, 40]],
    ['w=240&h=240&fit=clip', [240, 160]],
    ['w=240&h=240&fit=max', [120, 80]],
    ['w=300&h=300&fit=crop', [300, 300]],
    ['w=240&fit=crop', [240, 160]],
    ['w=40&h=60&fit=min', [40, 60]],
    ['w=400&h=200&fit=min', [120, 60]],
    ['w=400&fit=min', [120, 80]],
    ['w=30&h=90&fit=scale', [30, 90]],
    ['w=200&h=200&fit=fill', [200, 200]],
    ['ar=1:1&fit=crop', [80, 80]],
    ['ar=1:1&fit=fill', [120, 120]],
    ['ar=2:1&w=50&fit=crop', [50, 25]],
    ['ar=1.5:3&h=50&fit=crop', [25, 50]],
    ['ar=2:1&w=60&h=20&fit=crop', [40, 20]],
    ['w=30&dpr=2&fit=max', [60, 40]],
    ['w=20&h=20&dpr=5&fit=crop', [100, 100]],
    ['w=30&dpr=2&ixlib=js-3.8.0', [60, 40]],
    ['pad=10', [140, 100]],
    ['w=80&pad=10', [80, 60]],
    ['w=40&h=40&fit=crop&pad=5&dpr=2', [80, 80]],
    ['rect=30,20,60,40&w=30', [30, 20]],
    ['rect=center,middle,0.5,full', [60, 80]],
    ['w=9&h=9&fit=crop&fm=png&q=50&dpr=2&crop=focalpoint&fp-x=0.5&fp-y=0.5&sharp=1', [18, 18]],
  ])('%s gives %j', async (query, size) => {
    expect(await variant(plain, query)).toMatchObject({
      size,
      corners: query.includes('ar=1:1&fit=fill') ? expect.anything() : colours(upright),
    });
  });
});

describe('crops', () => {
  test.each([
    ['', green],
    ['crop=left', red],
    ['crop=top,right', blue],
    ['crop=focalpoint&fp-x=0.1', red],
    ['crop=left&flip=h', red],
  ])('fit=crop&%s keeps the right part', async (query, colour) => {
    expect((await variant(stripes, `w=50&h=50&fit=crop&${query}`)).at(0.5, 0.5)).toEqual(near(colour));
  });

  test('crop=entropy keeps the busy part', async () => {
    const grain = noise(300 * 100);
    const file = await put(paint(300, 100, (x, y) => (x < 200 ? red : [0, grain[y * 300 + x], 0])).png());
    expect((await variant(file, 'w=50&h=50&fit=crop&crop=entropy')).at(0.5, 0.5)[0]).toBeLessThan(10);
  });

  test('rect is cut off at the edges, and refused outside them', async () => {
    expect(await variant(plain, 'rect=60,40,500,500')).toMatchObject({
      size: [60, 40],
      corners: Array(4).fill(near(yellow)),
    });
    for (const query of ['rect=120,0,5,5', 'rect=120,0,5,5&auto=format']) {
      expect(await refusalAt(`${plain.url}?${query}`, { accept: 'image/avif' })).toEqual([
        422,
        expect.stringMatching(/rect lies outside/),
      ]);
    }
  });

  test('trim removes a border, before the size is set', async () => {
    const framed = await put(quadrants().extend({ top: 7, left: 30, right: 2, bottom: 11, background: '#fff' }).png());
    expect(await variant(framed, 'trim=auto')).toMatchObject({ size: [120, 80], corners: colours(upright) });
    expect((await variant(framed, 'trim=color&trim-color=fff&w=60')).size).toEqual([60, 40]);
    expect((await variant(framed, 'trim=color&trim-color=black')).size).toEqual([152, 98]);
  });
});

describe('turns', () => {
  test.each([
    ['flip=h', [120, 80], [green, red, yellow, blue]],
    ['flip=v', [120, 80], [blue, yellow, red, green]],
    ['flip=hv', [120, 80], [yellow, blue, green, red]],
    ['rot=180', [120, 80], [yellow, blue, green, red]],
    ['rot=90', [120, 80], [green, yellow, red, blue]],
    ['rot=90&rot-type=pivot', [80, 120], [green, yellow, red, blue]],
    ['orient=90', [80, 120], [blue, red, yellow, green]],
    ['orient=90&w=40', [40, 60], [blue, red, yellow, green]],
    ['flip=h&orient=90', [80, 120], [red, blue, green, yellow]],
    ['rect=0,0,120,40&rot=180', [120, 40], [green, red, green, red]],
  ])('%s', async (query, size, corners) => {
    expect(await variant(plain, query)).toMatchObject({ size, corners: colours(corners) });
  });

  test('an odd angle fills the frame, or with pivot shows the background', async () => {
    const straightened = await variant(plain, 'rot=10');
    expect(straightened).toMatchObject({ size: [120, 80], hasAlpha: false });
    expect([straightened.at(0, 0), straightened.at(0.999, 0.999)]).toEqual(colours([red, yellow]));
    const pivoted = await variant(plain, 'rot=45&rot-type=pivot&bg=000');
    expect([pivoted.width, pivoted.at(0, 0), pivoted.at(0.5, 0.3)]).toEqual([141, near(black), near(green)]);
  });

  test('they apply to the upright picture', async () => {
    const stored = sharp(await quadrants().png().toBuffer()).rotate(270);
    const file = await put(stored.withMetadata({ orientation: 6 }).jpeg({ quality: 95 }));
    expect((await variant(file, 'rect=60,0,60,40')).corners).toEqual(Array(4).fill(near(green)));
    expect((await variant(file, 'orient=90')).corners).toEqual(colours([blue, red, yellow, green]));
  });
});

describe('colours and edges', () => {
  test('fit=fill pads with bg, or with transparency, which JPEG shows as white', async () => {
    const bar = async (query) => (await variant(plain, `w=120&h=120&fit=fill&${query}`)).at(0.5, 0.05);
    expect(await bar('bg=rebeccapurple')).toEqual([102, 51, 153, 255]);
    expect(await bar('bg=80ff0000')).toEqual(near([255, 0, 0, 128], 1));
    expect((await bar(''))[3]).toBe(0);
    expect(await bar('fm=jpg')).toEqual(near(white));
    const small = await variant(plain, 'w=200&h=200&fit=fillmax&bg=fff');
    expect(await boundsOf(small, white)).toEqual({ left: 40, top: 60, width: 120, height: 80 });
  });

  test('corner-radius rounds the corners that it names', async () => {
    const alphas = async (radius) => {
      const { at } = await variant(plain, `corner-radius=${radius}`);
      return [at(0.02, 0.02), at(0.98, 0.02), at(0.02, 0.98), at(0.98, 0.98), at(0.12, 0.18)].map((pixel) => pixel[3]);
    };
    expect(await alphas('20')).toEqual([0, 0, 0, 0, 255]);
    expect(await alphas('0,20,20,0&mask=corners')).toEqual([255, 0, 0, 255, 255]);
    expect((await variant(plain, 'corner-radius=20&fm=jpg&bg=000')).at(0.01, 0.01)).toEqual(near(black, 30));
  });

  test('sat=-100 is grey, and leaves the padding its colour', async () => {
    const { at } = await variant(plain, 'sat=-100&pad=10&bg=f00');
    const [r, g, b] = at(0.3, 0.3);
    expect([Math.max(r, g, b) - Math.min(r, g, b) < 3, at(0, 0)]).toEqual([true, near(red)]);
  });

  test('blur reaches further as it grows, and stops at the padding', async () => {
    const redBeyondEdge = async (blur) => (await variant(stripes, `blur=${blur}`)).at(110 / 300, 0.5)[0];
    const [slight, medium, wide] = await Promise.all([5, 40, 200].map(redBeyondEdge));
    expect([slight, medium > 10, wide > medium + 30]).toEqual([0, true, true]);
    expect((await variant(stripes, 'blur=200&pad=10&bg=fff')).at(9.5 / 320, 0.5)).toEqual([...white, 255]);
  });

  test('sharp raises the contrast at an edge', async () => {
    const file = await put(paint(40, 40, (x) => Array(3).fill(x < 20 ? 100 : 160)).png());
    const { at } = await variant(file, 'sharp=50');
    expect([at(19 / 40, 0.5)[0] < 95, at(20 / 40, 0.5)[0] > 165, at(0.1, 0.5)]).toEqual([
      true,
      true,
      near([100, 100, 100], 1),
    ]);
  });
});

describe('text', () => {
  let sheet;
  beforeAll(async () => {
    sheet = await put(paint(300, 200, () => white).png());
  });
  const inkOf = async (query) => boundsOf(await variant(sheet, query), white);

  test('lies where it is aligned, at its size and in its colour', async () => {
    const corner = await inkOf('txt=HH&txt-size=40');
    expect([corner.left + corner.width, corner.top + corner.height, corner.height]).toEqual([
      290,
      190,
      expect.closeTo(30, -1),
    ]);
    expect(await inkOf('txt=HH&txt-size=40&txt-align=top,left&txt-pad=3')).toMatchObject({ left: 3, top: 3 });
    expect((await variant(sheet, 'txt=█&txt-size=60&txt-color=00f&txt-align=middle,center')).at(0.5, 0.5)).toEqual(
      near(blue),
    );
    expect((await variant(sheet, 'txt=█&txt-size=60&txt-color=8000&txt-align=middle,center')).at(0.5, 0.5)).toEqual(
      near([119, 119, 119]),
    );
  });

  test('is never read as markup', async () => {
    const marked = await inkOf(`txt=${encodeURIComponent('<b>a</b> &amp; </span>')}`);
    expect(marked.width).toBeGreaterThan(120);
  });

  test('is drawn after the blur and the flip, and stays within the picture', async () => {
    expect(await inkOf('txt=HH&blur=100&flip=hv')).toEqual(await inkOf('txt=HH'));
    expect((await inkOf(`txt=${'word+'.repeat(40)}&txt-size=100`)).height).toBeLessThanOrEqual(180);
  });
});

describe('formats', () => {
  test.each([
    ['jpeg', 'jpeg'],
    ['png', 'png'],
    ['webp', 'webp'],
    ['gif', 'gif'],
    ['avif', 'avif'],
    ['tiff', 'jpeg'],
  ])('without fm, %s gives %s, while a classic link gives JPEG', async (source, result) => {
    const file = await put(quadrants().toFormat(source, source === 'avif' ? { effort: 0 } : {}));
    expect((await variant(file, 'w=60&fit=max')).type).toBe(`image/${result}`);
    expect((await variant(file, 'w=60')).type).toBe('image/jpeg');
  });

  test('auto=format goes by Accept, and falls back on fm or the source', async () => {
    for (const [query, accept, type] of [
      ['auto=format', 'image/avif,image/webp', 'avif'],
      ['auto=format', 'image/webp', 'webp'],
      ['auto=format', '*/*', 'png'],
      ['auto=format&fm=jpg', '*/*', 'jpeg'],
      ['auto=compress%2Cformat', 'image/webp', 'webp'],
      ['auto=compress,format', '*/*', 'jpeg'],
    ]) {
      const result = await variant(plain, query, { accept });
      expect([result.type, result.headers.get('vary')]).toEqual([`image/${type}`, 'Accept']);
    }
  });

  test('q runs from 1 to 100, and auto=compress lowers it', async () => {
    const grain = await put(
      sharp(noise(64 * 64 * 3), { raw: { width: 64, height: 64, channels: 3 } }).jpeg({ quality: 100 }),
    );
    const sizes = [];
    for (const query of ['q=1', 'auto=compress', 'fit=max&w=64', 'q=100'])
      sizes.push((await variant(grain, query)).bytes.length);
    expect(sizes).toEqual([...new Set(sizes)].toSorted((a, b) => a - b));
    expect((await variant(grain, 'q=1&fm=avif')).type).toBe('image/avif');
  });

  test('ixlib alone gives the original', async () => {
    expect((await variant(plain, 'ixlib=react-9')).bytes).toEqual(await bytesOf(fetch(plain.url)));
  });

  test.each(['gif', 'webp'])('an animated %s keeps its frames, in order and apart', async (format) => {
    const timing = { delay: [100, 200, 300], loop: 3 };
    const frames = paint(60, 120, (_, y) => [red, green, blue][Math.floor(y / 40)], { pageHeight: 40 });
    const file = await put(frames.toFormat(format, timing));
    const result = await variant(file, 'w=40&flip=v&blur=30&pad=5&bg=fff&txt=.', { animated: true });
    expect(result).toMatchObject({ type: `image/${format}`, size: [40, 90], pages: 3, ...timing });
    expect([1, 3, 5].map((sixth) => result.at(0.4, sixth / 6))).toEqual(
      [red, green, blue].map((colour) => near(colour, 25)),
    );
    expect(await refusalAt(`${file.url}?trim=auto`)).toEqual([422, 'trim does not work on an animation']);
  });
});

test.each([
  ['pad=2001', /pad must be/],
  ['pad=2000&dpr=2', /pad multiplied/],
  ['pad=30&w=60', /less than half/],
  ['blur=2001', /blur must be/],
  ['rect=0,0,99999999999,1', /rect must be/],
  ['rect=0,0,0,1', /rect must be/],
  ['rect=1,2,3', /x,y,w,h/],
  [`txt=${'a'.repeat(501)}`, /500 characters/],
  [`txt=${'a'.repeat(100)}&txt-size=500`, /too long/],
  ['txt=a&txt-size=100000', /txt-size must be/],
  ['txt=a%00', /control/],
  ['txt=+', /blank/],
  ['txt-size=10', /needs txt/],
  ['mark-w=10', /needs mark/],
  ['mark=https://example.com/a.png', /asset id/],
  ['bg=constructor', /bg must be/],
  ['ar=16:9', /ar needs/],
  ['ar=1:0&fit=crop', /ar must be/],
  ['crop=top', /needs fit=crop/],
  ['crop=faces&fit=crop', /crop must be/],
  ['crop=top,bottom&fit=crop', /both top and bottom/],
  ['crop=top&fit=crop&fp-x=0', /cannot be combined/],
  ['auto=enhance', /auto must be/],
  ['corner-radius=1,2', /one radius or four/],
  ['page=1&at=1', /page cannot/],
])('refusal %#: what is huge, malformed or without effect', async (query, message) => {
  expect(await refusalAt(`${plain.url}?${query}`)).toEqual([400, expect.stringMatching(message)]);
});

test('no mix of parameters is a fault', async () => {
  const files = [
    plain,
    await put(paint(1, 1, () => [0, 0, 0, 0]).png()),
    await put(
      paint(200, 2, (x) => [x, x, x])
        .toColourspace('b-w')
        .jpeg(),
    ),
    await put(paint(8, 12, (x, y) => [x * 30, y * 20, 0, 255], { pageHeight: 4 }).gif()),
  ];
  const pieces = `w=1 w=37 h=2 h=90 w=50&h=50&fit=crop&crop=entropy w=9&h=70&fit=min&crop=bottom ar=50:1&fit=fill
    ar=1:3&fit=crop w=33&h=33&fit=fillmax w=3&h=60&fit=scale w=20&h=20&fit=cover&focus=auto dpr=0.1 dpr=2.5 pad=1 pad=15
    rect=0,0,1,1 rect=right,bottom,0.3,0.001 rect=5,1,100,100 trim=auto trim=color&trim-color=0000 orient=270 rot=0.01
    rot=33&rot-type=pivot rot=270 flip=hv sat=100 sharp=100 blur=1 blur=2000 bg=8f00 bg=navy corner-radius=8000
    corner-radius=1,0,3,2 txt=Ünï+שלום%0A日本 txt=i&txt-size=300&txt-pad=2000 mark=${plain.assetId}&mark-w=0.001
    mark=${files[3].assetId}&mark-scale=100&mark-alpha=1 fm=gif fm=webp fm=jpg auto=format,compress q=1`.split(/\s+/);
  const statuses = [];
  await fc.assert(
    fc.asyncProperty(
      fc.constantFrom(...files),
      fc.subarray(pieces, { minLength: 2, maxLength: 6 }),
      async (file, mix) => {
        const query = new URLSearchParams(Object.fromEntries(new URLSearchParams(mix.join('&'))));
        const response = await fetch(`${file.url}?${query}`);
        statuses.push(response.status);
        // A decoder's complaint would show that a step gave libvips something that it cannot do.
        if (response.ok) await sharp(await bytesOf(response)).stats();
        else expect(`${response.status} ${await response.text()}`).toMatch(/^(400|422) (?!.*cannot be processed)/);
      },
    ),
    { seed: 18, numRuns: Number(process.env.MIX_RUNS ?? 150) },
  );
  expect(statuses.filter((status) => status === 200).length).toBeGreaterThan(statuses.length / 2);
});
