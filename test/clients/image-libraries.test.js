import nuxtImgix from '@nuxt/image/runtime/providers/imgix';
import fc from 'fast-check';
import { transformUrl } from 'unpic';
import { beforeAll, describe, expect, test } from 'vitest';
import { createClient, createLinks } from '../../dist/sdk/index.js';
import { useServer } from '../support/index.js';
import { near, quadrantColours, quadrants, red, white } from '../support/pictures.js';
import { renderedAt } from '../support/renders.js';

const server = useServer();
const corners = quadrantColours.map((colour) => near(colour, 20));
let file;
let links;

beforeAll(async () => {
  const { workspace } = server;
  file = await workspace.put(await workspace.addBucket(), 'a.png', await quadrants(600, 400).png().toBuffer());
  links = createLinks(server.deliveryUrl);
  await workspace.api.ok('PUT', '/api/platform/transform-presets/card', {
    body: { w: 40, h: 40, fit: 'crop', widths: [40, 80] },
  });
  await server.settle();
});

describe.each([
  ["Unpic's imgix provider", (url, operations) => transformUrl({ url, cdn: 'imgix', ...operations })],
  ["the SDK's Unpic transformer", (url, operations) => links.unpicTransformer(url, operations)],
])('%s', (_, transform) => {
  test.each([
    [{ width: 300 }, [300, 200], 'webp'],
    [{ width: 100, height: 100 }, [100, 100], 'webp'],
    [{ width: 2000, height: 1000 }, [600, 300], 'webp'],
    [{ width: 60, format: 'png', quality: 100 }, [60, 40], 'png'],
  ])('%j gives %j as %s', async (operations, size, format) => {
    const url = transform(`${file.url}?v=1`, operations);
    expect(await renderedAt(url, { accept: 'image/webp' })).toMatchObject({ size, type: `image/${format}`, corners });
    expect(url).toContain('v=1');
  });
});

describe("Nuxt Image's imgix provider", () => {
  const variant = (modifiers) =>
    renderedAt(nuxtImgix().getImage(file.assetId, { baseURL: `${server.deliveryUrl}/a/`, modifiers }).url);

  test.each([
    ['cover', [900, 900]],
    ['contain', [900, 900]],
    ['fill', [900, 900]],
    ['inside', [600, 400]],
    ['outside', [400, 400]],
  ])('fit %s gives %j', async (fit, size) => {
    expect(await variant({ width: 900, height: 900, fit })).toMatchObject({ size, type: 'image/png', corners });
  });

  test('passes on formats, colours and effects', async () => {
    const modifiers = { width: 90, height: 90, fit: 'contain', format: 'jpeg', quality: 100, backgroundColor: '#fff' };
    const padded = await variant({ ...modifiers, auto: 'format,compress', sharpen: 10, saturation: 0 });
    expect([padded.type, padded.at(0.5, 0.02), padded.at(0.25, 0.35)]).toEqual(['image/jpeg', near(white), near(red)]);
    expect((await variant({ width: 60, format: 'webp', blur: 5, rotate: 180 })).corners).toEqual(corners.toReversed());
  });
});

describe('picture()', () => {
  const statOf = () =>
    createClient({ baseUrl: server.baseUrl, apiKey: server.workspace.apiKey }).files.stat(file.assetId);
  const entriesOf = (srcset) =>
    srcset
      .split(', ')
      .map((entry) => entry.split(' '))
      .map(([url, width]) => ({ url, width: Number.parseInt(width, 10) }));

  test('offers the sizes that the source can fill, and a placeholder', async () => {
    const { srcset, ...picture } = links.picture({ ...(await statOf()), alt: 'Four colours' });
    expect(entriesOf(srcset).map(({ width }) => width)).toEqual([320, 480, 600]);
    expect(picture).toMatchObject({ width: 600, height: 400, alt: 'Four colours', color: expect.stringMatching(/^#/) });
    expect((await renderedAt(picture.placeholder)).at(0.1, 0.1)).toEqual(near(red, 90));
  });

  test('tells the sizes that the server then gives', async () => {
    const stat = await statOf();
    const options = fc.record(
      {
        width: fc.constantFrom(100, 700),
        height: fc.constantFrom(90, 500),
        fit: fc.constantFrom('crop', 'min', 'max', 'fill', 'clip'),
        pad: fc.constant(10),
        orient: fc.constant(90),
        rect: fc.constant({ x: 0, y: 0, width: 200, height: 200 }),
      },
      { requiredKeys: [] },
    );
    const check = async (given) => {
      const { src, srcset, width, height } = links.picture(stat, { ...given, format: 'jpg' });
      const nearly = (length) => expect.toSatisfy((actual) => Math.abs(actual - length) <= 1);
      expect((await renderedAt(src)).size).toEqual([nearly(width), nearly(height)]);
      const largest = entriesOf(srcset).at(-1);
      expect((await renderedAt(largest.url)).width).toEqual(nearly(largest.width));
    };
    await fc.assert(fc.asyncProperty(options, check), { seed: 18, numRuns: Number(process.env.MIX_RUNS ?? 20) });
  });

  test("keeps to a preset's widths, as srcset and the Next.js loader do", async () => {
    const { src, srcset } = links.picture(file.assetId, { preset: 'card', widths: [40, 80] });
    expect(srcset).toBe(links.srcset(file.assetId, [40, 80], { preset: 'card' }));
    const urls = [src, entriesOf(srcset)[1].url, links.nextImageLoader({ src: `${file.url}?preset=card`, width: 80 })];
    expect(await Promise.all(urls.map(async (url) => (await renderedAt(url)).height))).toEqual([40, 80, 80]);
  });
});

test('holdfast link takes image options, and refuses those that the server would', async () => {
  const link = (flags) =>
    server.cli(['link', file.assetId, ...flags.split(' ')], {
      HOLDFAST_BASE_URL: server.baseUrl,
      HOLDFAST_API_KEY: server.workspace.apiKey,
    });
  const [made, refused] = await Promise.all([
    link(
      `--width 100 --height 100 --fit fill --background white --saturation -10 --mark ${file.url} --mark-scale 10 --text a&b`,
    ),
    link('--text-size 20'),
  ]);
  const { size, at } = await renderedAt(made.stdout.trim());
  expect([size, at(0.5, 0.02)]).toEqual([[100, 100], near(white)]);
  expect(refused).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining('txt-size needs txt') });
});
