import { beforeAll, describe, expect, test } from 'vitest';
import { bytesOf, useServer } from '../support/index.js';
import { blue, near, paint, red, white } from '../support/pictures.js';
import { boundsOf, refusalAt, renderedAt } from '../support/renders.js';

const server = useServer();
const presets = '/api/platform/transform-presets';
const plain = (width, height, colour) => paint(width, height, () => colour);
const statusOf = async (url) => (await refusalAt(url))[0];
let workspace;
let api;
let bucket;
let sheet;
let logo;

const putLogo = async (bucketId, key, colour = red, owner = workspace) =>
  owner.put(bucketId, key, await plain(40, 20, colour).png().toBuffer());

beforeAll(async () => {
  ({ workspace } = server);
  ({ api } = workspace);
  bucket = await workspace.addBucket();
  sheet = await workspace.put(bucket, 'sheet.png', await plain(200, 100, white).png().toBuffer());
  logo = await putLogo(bucket, 'logo.png');
});

describe('a mark', () => {
  test.each([
    ['', { left: 155, top: 75, width: 40, height: 20 }],
    ['mark-align=top,left&mark-pad=0', { left: 0, top: 0, width: 40, height: 20 }],
    ['mark-align=middle,center&mark-w=80', { left: 60, top: 30, width: 80, height: 40 }],
    ['mark-scale=10', { left: 175, top: 85, width: 20, height: 10 }],
    ['mark-w=0.1&flip=hv&blur=50', { left: 175, top: 85, width: 20, height: 10 }],
    ['w=50&dpr=2&mark-w=10', { left: 70, top: 30, width: 20, height: 10 }],
    ['w=20&mark-pad=2000', { left: 5, top: 3, width: 10, height: 5 }],
  ])('with %s lies at %j', async (query, bounds) => {
    expect(await boundsOf(await renderedAt(`${sheet.url}?mark=${logo.assetId}&${query}`), white)).toEqual(bounds);
  });

  test('can be translucent', async () => {
    const { at } = await renderedAt(`${sheet.url}?mark=${logo.assetId}&mark-alpha=50`);
    expect(at(0.9, 0.85)).toEqual(near([255, 128, 128], 2));
  });

  test('that is replaced changes its links, which are never immutable and carry its tag', async () => {
    const own = await putLogo(bucket, 'own.png');
    const url = `${sheet.url}?v=1&mark=${own.assetId}`;
    const { at, headers } = await renderedAt(url);
    expect(at(0.9, 0.85)).toEqual(near(red));
    expect(headers.get('cache-control')).not.toContain('immutable');
    expect(headers.get('cache-tag').split(',')).toEqual(
      expect.arrayContaining([`asset-${sheet.assetId}`, `asset-${own.assetId}`]),
    );
    await putLogo(bucket, 'own.png', blue);
    expect((await renderedAt(url)).at(0.9, 0.85)).toEqual(near(blue));
  });

  test('that is no longer open to all refuses its links, even those that were rendered', async () => {
    await api.ok('PUT', `${presets}/any`, { body: { w: 10 } });
    const other = await workspace.addBucket();
    const url = `${sheet.url}?mark=${(await putLogo(other, 'a.png')).assetId}`;
    const settings = (body) => () => api.ok('POST', `/api/assets/${other}/settings`, { body });
    const privacy = (is_private) => () => api.ok('POST', `/api/assets/${other}/privacy`, { query: { is_private } });
    for (const [close, open] of [
      [privacy(true), privacy(false)],
      [settings({ presets_only: true }), settings({ presets_only: false })],
      [settings({ public_preset: 'any' }), settings({ public_preset: null })],
      [() => api.ok('DELETE', `/api/assets/${other}/objects`, { query: { key: 'a.png', trash: true } })],
    ]) {
      expect(await statusOf(url)).toBe(200);
      await close();
      expect(await refusalAt(url)).toEqual([403, expect.stringMatching(/watermark is not available/)]);
      await open?.();
    }
  });

  test('is a picture of the same workspace, and only in a preset a private one', async () => {
    const stranger = await server.addWorkspace();
    const foreign = await putLogo(await stranger.addBucket(), 'a.png', red, stranger);
    const text = await workspace.put(bucket, 'a.txt', 'text');
    for (const { assetId } of [foreign, text, { assetId: crypto.randomUUID() }]) {
      expect(await statusOf(`${sheet.url}?mark=${assetId}`)).toBe(403);
      expect((await api.put(`${presets}/bad`, { body: { mark: assetId } })).status).toBe(400);
    }
    const secret = await putLogo(await workspace.addBucket({ isPrivate: true }), 'a.png');
    await api.ok('PUT', `${presets}/marked`, { body: { mark: secret.assetId } });
    expect((await renderedAt(`${sheet.url}?preset=marked`)).at(0.9, 0.85)).toEqual(near(red));
    expect(await statusOf(`${sheet.url}?mark=${secret.assetId}`)).toBe(403);
  });
});

test('a preset with widths gives each in its shape, also under presets_only', async () => {
  const strict = await workspace.addBucket({ settings: { presets_only: true } });
  const { url } = await workspace.put(strict, 'a.png', await plain(200, 100, white).png().toBuffer());
  const saved = await api.ok('PUT', `${presets}/card`, { body: { w: 40, h: 30, fit: 'crop', widths: [80, 20] } });
  expect(saved.params).toEqual({ w: 40, h: 30, fit: 'crop', widths: [20, 80] });
  expect((await renderedAt(`${url}?preset=card`)).size).toEqual([40, 30]);
  expect((await renderedAt(`${url}?preset=card&w=80`)).size).toEqual([80, 60]);
  expect(await refusalAt(`${url}?preset=card&w=81`)).toEqual([400, 'w must be one of 20, 80']);
  expect(await statusOf(`${url}?w=80`)).toBe(403);
  for (const body of [
    { widths: [] },
    { widths: [0] },
    { w: 10, h: 100, widths: [8000] },
    { pad: 20, widths: [30, 100] },
  ]) {
    expect((await api.put(`${presets}/bad`, { body })).status).toBe(400);
  }
});

describe('public_preset', () => {
  let guarded;
  let original;
  let photo;

  async function expectMarked(url, options) {
    const result = await renderedAt(url, options);
    expect([result.at(0.9, 0.8), result.exif]).toEqual([near(red, 40), undefined]);
    return result;
  }

  beforeAll(async () => {
    const body = { mark: logo.assetId, 'mark-scale': 30, 'mark-pad': 0, auto: 'format', widths: [100, 600] };
    await api.ok('PUT', `${presets}/proof`, { body });
    guarded = await workspace.addBucket({ slug: 'proofs', settings: { public_preset: 'proof', path_delivery: true } });
    original = await plain(600, 300, white)
      .withExif({ IFD3: { GPSLatitudeRef: 'N' } })
      .jpeg()
      .toBuffer();
    photo = await workspace.put(guarded, 'photo.jpeg', original);
  });

  test('marks every form of the link, in the format that each browser takes', async () => {
    const forms = ['', '?v=1', '?download=1', '/name.jpg', '?preset=proof', '?w=100', '?token=wrong', '?utm_source=a'];
    for (const url of [...forms.map((form) => photo.url + form), `${server.deliveryUrl}/b/proofs/photo.jpeg`]) {
      expect((await expectMarked(url)).headers.get('cache-control')).toContain('max-age=300,');
    }
    expect((await expectMarked(photo.url, { accept: 'image/webp' })).type).toBe('image/webp');
    expect((await expectMarked(photo.url)).type).toBe('image/jpeg');
  });

  test('refuses other parameters and pictures that cannot be rendered, and leaves other files alone', async () => {
    for (const query of ['w=99', 'fm=png', 'q=50', 'rect=0,0,9,9', 'preset=any', 'preset=proof&page=1']) {
      expect(await statusOf(`${photo.url}?${query}`), query).toBe(403);
    }
    const broken = await workspace.put(guarded, 'broken.jpg', original.subarray(0, -200));
    const drawing = await workspace.put(guarded, 'a.svg', '<svg xmlns="http://www.w3.org/2000/svg"/>');
    const text = await workspace.put(guarded, 'a.txt', 'text');
    expect(await Promise.all([broken, drawing, text].map(({ url }) => statusOf(url)))).toEqual([422, 415, 200]);
  });

  test('gives members and the holder of a token the original, which is not stored', async () => {
    const preview = await api.ok('GET', `/api/assets/object/${photo.assetId}/preview`);
    expect(await bytesOf(fetch(preview.url))).toEqual(original);
    const grant = await api.ok('POST', `/api/assets/${photo.assetId}/signed-url`);
    const { bytes, headers } = await renderedAt(`${photo.url}?token=${grant.token}`);
    expect([bytes, headers.get('cache-control')]).toEqual([original, 'private, no-store, max-age=0']);
    await expectMarked(photo.url);
    await api.ok('DELETE', `/api/assets/${photo.assetId}/signed-urls/${grant.id}`);
    await expectMarked(`${photo.url}?token=${grant.token}`);
  });

  test('holds in a portal and its ZIP', async () => {
    const collection = await api.ok('POST', '/api/collections', { body: { name: 'Proofs', accessMode: 'public' } });
    await api.ok('POST', `/api/collections/${collection.id}/items`, { body: { assetId: photo.assetId } });
    const portal = `${server.baseUrl}/api/public/collections/${collection.slug}`;
    const item = `${portal}/items/${(await (await fetch(portal)).json()).items[0].id}`;
    expect((await expectMarked(`${item}/preview?thumbnail=true`)).size).toEqual([480, 240]);
    await expectMarked(`${item}/preview`);
    const { bytes } = await expectMarked(`${item}/download`);
    const archive = await bytesOf(fetch(`${portal}/archive`));
    expect([archive.includes(bytes), archive.includes(original), archive.includes('photo.jpg')]).toEqual([
      true,
      false,
      true,
    ]);
  });

  test('names a preset that exists, which then cannot be deleted', async () => {
    expect((await api.post(`/api/assets/${guarded}/settings`, { body: { public_preset: 'none' } })).status).toBe(400);
    expect((await api.delete(`${presets}/proof`)).status).toBe(409);
    await api.ok('POST', `/api/assets/${guarded}/settings`, { body: { public_preset: null } });
    expect(await bytesOf(fetch(photo.url))).toEqual(original);
    expect((await api.delete(`${presets}/proof`)).status).toBe(204);
  });
});
