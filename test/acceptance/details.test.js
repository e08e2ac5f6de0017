import { beforeAll, expect, test } from 'vitest';
import { fillStatements } from '../support/fill-bucket.js';
import { day, picture, useServer } from '../support/index.js';

const server = useServer();
let space;
let bucket;

beforeAll(async () => {
  space = server.workspace;
  bucket = await space.addBucket();
});

const tag = (files, change, { api } = space) =>
  api.post('/api/tags/apply', { body: { assetIds: files.map((file) => file.assetId), ...change } });
const stat = ({ assetId }) => space.api.ok('GET', `/api/assets/object/${assetId}/stat`);
const keys = async (query, { api } = space) =>
  (await api.ok('GET', `/api/assets/objects?${query}`)).items.map(({ key }) => key);
const search = async (query, { api } = space) =>
  (await api.ok('GET', '/api/assets/_search', { query })).items.map((item) => item.key ?? item.type);

test('tags go on many files at once, outlast a replacement, and show wherever a file is described', async () => {
  const files = [await space.put(bucket, 'shop/a.txt', 'a'), await space.put(bucket, 'shop/b.txt', 'b')];
  const folder = () => space.api.ok('GET', `/api/assets/${bucket}/objects`, { query: { prefix: 'shop' } });
  const before = await folder();
  expect(before.items[0]).toMatchObject({ alt: null, description: null, tags: [], fields: {} });

  expect((await tag(files, { add: [' Sale ', '100%_é'] })).body).toEqual({ updated: 2 });
  expect((await folder()).revision).not.toBe(before.revision);
  expect((await tag(files, { add: ['SALE'] })).body).toEqual({ updated: 0 });
  expect((await tag([files[1]], { remove: ['sale'] })).body).toEqual({ updated: 1 });
  await space.put(bucket, 'shop/a.txt', 'again');

  const tags = ['Sale', '100%_é'];
  expect((await folder()).items.map((item) => item.tags)).toEqual([tags, ['100%_é']]);
  expect(await stat(files[0])).toMatchObject({ tags });
  expect(await space.api.ok('GET', `/api/assets/${bucket}/objects/stat?key=shop/a.txt`)).toMatchObject({ tags });
  expect((await space.api.ok('GET', '/api/tags')).items).toEqual(['100%_é', 'Sale']);
  expect((await space.api.ok('GET', '/api/tags?prefix=sA')).items).toEqual(['Sale']);
  expect(await search({ q: 'sal' })).toEqual(['shop/a.txt']);
});

test('a tagging that is refused changes no file', async () => {
  const plain = await space.put(bucket, 'plain.txt', 'x');
  const full = await space.put(bucket, 'full.txt', 'x');
  await tag([full], { add: Array.from({ length: 50 }, (_, index) => `t${index}`) });
  const tooMany = await tag([plain, full], { add: ['more'] });
  expect(tooMany).toMatchObject({ status: 422, body: { message: 'full.txt would have more than 50 tags' } });
  expect((await tag([plain, { assetId: bucket }], { add: ['more'] })).status).toBe(404);
  expect((await tag([plain], {})).status).toBe(422);
  for (const bad of [' ', 'a\nb', 'x'.repeat(521)]) expect((await tag([plain], { add: [bad] })).status).toBe(400);
  expect((await stat(plain)).tags).toEqual([]);
});

test('listings and search filter by tag, type, date and size', async () => {
  const own = await server.addWorkspace();
  const first = await own.addBucket();
  const second = await own.addBucket();
  const photo = await own.put(first, 'x/item.png', await picture());
  const note = await own.put(first, 'item.txt', '12345');
  const trashed = await own.put(first, 'gone.txt', '12345');
  await server.advance(2 * day);
  await own.signInAgain();
  const late = await own.put(second, 'late item.txt', '123456');
  await tag([photo, note, late, trashed], { add: ['Café'] }, own);
  await tag([note], { add: ['red'] }, own);
  await own.api.ok('DELETE', `/api/assets/${first}/objects`, { query: { key: 'gone.txt', trash: true } });
  const { lastModified } = await own.api.ok('GET', `/api/assets/object/${late.assetId}/stat`);

  const cases = {
    'tag=CAFE\u0301': ['x/item.png', 'item.txt', 'late item.txt'],
    'tag=café&tag=red': ['item.txt'],
    'tag=caf': [],
    'type=image': ['x/item.png'],
    'type=Text/*&tag=café': ['item.txt', 'late item.txt'],
    'type=image/jpeg': [],
    'min_size=5&max_size=5': ['item.txt'],
    [`modified_after=${lastModified}`]: ['late item.txt'],
    [`modified_before=${lastModified}&type=text/plain`]: ['item.txt'],
  };
  for (const [query, expected] of Object.entries(cases)) {
    expect(await keys(query, own), query).toEqual(expected);
    for (const q of ['', 'item', 'em']) {
      const { items } = await own.api.ok('GET', `/api/assets/_search?q=${q}&${query}`);
      expect(items.map(({ key }) => key).sort(), `${q} ${query}`).toEqual(expected.toSorted());
    }
  }
  expect(await keys(`tag=café&bucket_id=${second}`, own)).toEqual(['late item.txt']);
  expect(await keys('tag=café&prefix=x', own)).toEqual(['x/item.png']);
  await space.signInAgain();
  expect(await keys('tag=café')).toEqual([]);
  for (const bad of ['type=a b', 'min_size=-1', 'modified_after=yesterday', 'tag='])
    expect((await own.api.get(`/api/assets/objects?${bad}`)).status, bad).toBe(400);
});

test('pages of a filter hold each match once', async () => {
  const own = await server.addWorkspace();
  const place = await own.addBucket();
  const { assetId } = await own.put(place, 'first.txt', 'abc');
  await server.sql(fillStatements({ like: assetId, to: 24, parent: "''", name: "'n' || n" }));
  const all = await own.api.ok('GET', '/api/assets/objects');
  const chosen = all.items.filter((_, index) => index % 2 === 0);
  await tag(
    chosen.map(({ objectAssetId }) => ({ assetId: objectAssetId })),
    { add: ['even'] },
    own,
  );

  for (const [filter, expected] of [
    [{ tag: 'even' }, chosen],
    [{ max_size: 3 }, all.items],
  ]) {
    const seen = [];
    let cursor;
    do {
      const page = await own.api.ok('GET', '/api/assets/objects', { query: { ...filter, limit: 5, cursor } });
      seen.push(...page.items.map(({ key }) => key));
      cursor = page.nextCursor;
    } while (cursor);
    expect(seen).toEqual(expected.map(({ key }) => key));
  }
});
