import sharp from 'sharp';
import { expect, test } from 'vitest';
import { bytesOf, day, hour, KiB, minute, noise, picture, useServer } from '../support/index.js';
import { inspect } from '../support/pictures.js';
import { usePlansFile } from '../support/plans-file.js';

const plansFile = usePlansFile({ business: { variants: 3 } });
const server = useServer({ env: { HOLDFAST_PLANS_FILE: plansFile, HOLDFAST_VARIANT_CACHE_BYTES: String(400 * KiB) } });
const presets = '/api/platform/transform-presets';

async function setUp({ plan, settings } = {}) {
  const workspace = await server.addWorkspace({ plan });
  const bucket = await workspace.addBucket({ settings });
  return { workspace, bucket, api: workspace.api, ...(await workspace.put(bucket, 'photo.png', await picture())) };
}

const storedFor = (assetId) =>
  server.sql(`select blob_id, key from renditions where file_id = '${assetId}' order by key`);
const statusOf = async (url) => (await fetch(url, { method: 'HEAD' })).status;
const sizeAt = async (url) => (await inspect(await bytesOf(fetch(url)))).size;

test('every spelling of a transform shares one stored variant, until a purge', async () => {
  const { api, bucket, assetId, url } = await setUp();
  await api.ok('PUT', `${presets}/small`, { body: { width: 60 } });
  const spellings = ['w=60', 'width=60&fm=jpeg&q=82', 'w=60&dpr=2&fit=inside', 'w=60&v=1&utm_source=a', 'preset=small'];
  const answers = await Promise.all(spellings.map((query) => fetch(`${url}?${query}`)));
  expect(answers.map(({ status }) => status)).toEqual(spellings.map(() => 200));
  expect(answers[0].headers.get('content-disposition')).toBe('inline; filename="photo.jpg"');
  const stored = await storedFor(assetId);
  expect(stored).toHaveLength(1);
  await fetch(`${url}?width=60`);
  expect(await storedFor(assetId)).toEqual(stored);

  expect((await server.workspace.api.post(`/api/assets/${assetId}/purge`)).status).toBe(403);
  for (const id of [assetId, bucket]) {
    expect(await api.ok('POST', `/api/assets/${id}/purge`)).toEqual({ purged: true });
    expect(await storedFor(assetId)).toEqual([]);
    expect(await sizeAt(`${url}?w=60`)).toEqual([60, 40]);
  }
});

test('a preset can be edited, so its links are never immutable', async () => {
  const { api, url } = await setUp();
  const saved = await api.ok('PUT', `${presets}/card`, { body: { width: 40, h: '40', fit: 'cover', format: 'auto' } });
  expect(saved.params).toEqual({ w: 40, h: 40, fit: 'cover', fm: 'auto' });
  expect(await api.ok('GET', presets)).toEqual({ items: [saved] });
  const { headers } = await fetch(`${url}?preset=card&v=1`, { headers: { accept: 'image/webp' } });
  expect(Object.fromEntries(headers)).toMatchObject({ 'content-type': 'image/webp', vary: 'Accept' });
  expect(headers.get('cache-control')).toContain('max-age=300,');
  expect(await sizeAt(`${url}?preset=card`)).toEqual([40, 40]);

  await api.ok('PUT', `${presets}/card`, { body: { w: 30 } });
  expect(await sizeAt(`${url}?preset=card`)).toEqual([30, 20]);
  expect(await statusOf(`${(await setUp()).url}?preset=card`)).toBe(400);
  expect((await api.delete(`${presets}/card`)).status).toBe(204);
  expect(await (await fetch(`${url}?preset=card`)).json()).toMatchObject({
    code: 400,
    message: 'Unknown preset: card',
  });
  expect((await api.delete(`${presets}/card`)).status).toBe(404);

  for (const [name, body] of [
    ['a b', { w: 1 }],
    ['a', { w: 0 }],
    ['a', { q: 50 }],
    ['a', { w: 1, v: 2 }],
  ]) {
    expect((await api.put(`${presets}/${name}`, { body })).status).toBe(400);
  }
});

test('presets_only refuses other transforms', async () => {
  const { api, url } = await setUp({ settings: { presets_only: true } });
  await api.ok('PUT', `${presets}/small`, { body: { w: 60 } });
  expect([await statusOf(url), await statusOf(`${url}?preset=small`), await statusOf(`${url}?w=60`)]).toEqual([
    200, 200, 403,
  ]);
});

const askForWidths = (url, count) =>
  Promise.all(Array.from({ length: count }, (_, at) => statusOf(`${url}?w=${at + 1}`)));

test('on the plan without limits, the least recently used variant makes room, so nobody can take a size away', async () => {
  const { assetId, url } = await setUp();
  expect(await statusOf(`${url}?h=1`)).toBe(200);
  await server.advance(minute);
  expect(await askForWidths(url, 100)).toEqual(Array(100).fill(200));
  expect(await statusOf(`${url}?w=800`)).toBe(200);
  const keys = (await storedFor(assetId)).map(({ key }) => key);
  expect(keys).toHaveLength(100);
  // The key is the one that release 1.0 stored it under.
  expect(keys).toContain('800,,1,,jpeg,82');
  expect(keys).not.toContain(',1,1,,jpeg,82');
});

test('on other plans, presets never count, and variants that were unused for a week make room', async () => {
  const { api, url } = await setUp({ plan: 'pro' });
  await api.ok('PUT', `${presets}/first`, { body: { h: 10 } });
  await api.ok('PUT', `${presets}/last`, { body: { h: 20 } });
  expect(await statusOf(`${url}?preset=first`)).toBe(200);
  expect(await askForWidths(url, 100)).toEqual(Array(100).fill(200));
  expect(await Promise.all([statusOf(`${url}?h=20&q=50`), statusOf(`${url}?preset=last`)])).toEqual([429, 200]);
  await server.advance(6 * day);
  expect(await statusOf(`${url}?w=800`)).toBe(429);
  await server.advance(day);
  expect(await statusOf(`${url}?w=800`)).toBe(200);
});

test('a file has 100 variants at most, and those of older revisions make room', async () => {
  const { workspace, api, bucket, assetId, url } = await setUp({ plan: 'pro' });
  const statuses = await askForWidths(url, 103);
  expect(statuses.toSorted()).toEqual([...Array(100).fill(200), 429, 429, 429]);
  expect((await (await fetch(`${url}?h=7`)).json()).message.code).toBe('asset_transform_cardinality_exceeded');
  expect(await statusOf(`${url}?w=${statuses.indexOf(200) + 1}`)).toBe(200);

  await workspace.put(bucket, 'photo.png', await picture({ colour: '#0000ff' }));
  expect(await statusOf(`${url}?h=7`)).toBe(200);
  expect(await statusOf(`${url}?h=7&v=1`)).toBe(429);
  expect(await storedFor(assetId)).toHaveLength(100);
  const thumbnail = await api.ok('GET', `/api/assets/object/${assetId}/preview?thumbnail=true&v=1`);
  expect(await statusOf(thumbnail.url)).toBe(200);
});

test('a workspace has as many variants as its plan says', async () => {
  const { workspace, bucket, url } = await setUp({ plan: 'business' });
  const other = await workspace.put(bucket, 'other.png', await picture());
  for (const width of [1, 2, 3]) expect(await statusOf(`${url}?w=${width}`)).toBe(200);
  expect(await (await fetch(`${other.url}?w=1`)).json()).toMatchObject({
    code: 429,
    message: { code: 'workspace_transform_cardinality_exceeded' },
  });
  expect(await statusOf(`${url}?w=3`)).toBe(200);
});

test('beyond the disk budget, the least recently used variants go', async () => {
  const { workspace, bucket } = await setUp();
  const grain = sharp(noise(240 * 240 * 3), { raw: { width: 240, height: 240, channels: 3 } });
  const { assetId, url } = await workspace.put(bucket, 'grain.png', await grain.png().toBuffer());
  // Each takes about 165 KiB, so that two fit.
  for (const width of [240, 239, 240, 238]) {
    expect(await statusOf(`${url}?w=${width}&fm=png`)).toBe(200);
    await server.settle();
    await server.advance(20 * minute);
  }
  await server.advance(hour);
  expect((await storedFor(assetId)).map(({ key }) => Number.parseInt(key, 10))).toEqual([238, 240]);
  expect(await sizeAt(`${url}?w=239&fm=png`)).toEqual([239, 239]);
});
