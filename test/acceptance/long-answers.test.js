import { once } from 'node:events';
import { readdir } from 'node:fs/promises';
import { request } from 'node:http';
import { beforeAll, expect, test } from 'vitest';
import { fillStatements, historyStatements } from '../support/fill-bucket.js';
import { rawRequest, useServer } from '../support/index.js';

const server = useServer();
/** More than a batch of a scan, and more text than is sent from memory. */
const count = 2000;
let api;
let bucket;
let assetId;

beforeAll(async () => {
  ({ api } = server.workspace);
  bucket = await server.workspace.addBucket();
  await server.workspace.put(bucket, 'many/sub/a.txt', 'in a subfolder');
  ({ assetId } = await server.workspace.put(bucket, 'many/"first" ü.txt', 'text'));
  await server.sql(fillStatements({ like: assetId, to: count - 1, parent: "'many/'", name: "n || '.txt'" }));
  await server.sql(historyStatements({ assetId, to: count }));
});

test.each([{}, { sort: 'size', order: 'desc' }])('a whole folder is the same as its pages: %j', async (order) => {
  const list = (query) =>
    api.ok('GET', `/api/assets/${bucket}/objects`, { query: { prefix: 'many/', ...order, ...query } });
  const { nextCursor, ...paged } = await list({ limit: 1000 });
  for (let cursor = nextCursor; cursor; ) {
    const page = await list({ cursor });
    paged.items.push(...page.items);
    cursor = page.nextCursor;
  }
  expect([paged.folders.length, paged.items.length]).toEqual([1, count]);
  expect(JSON.stringify(await list())).toBe(JSON.stringify(paged));
});

test('a long history is the same as its pages, each of which names the current revision and the totals', async () => {
  const page = (query) => api.ok('GET', `/api/assets/${assetId}/history`, { query });
  const all = await api.ok('GET', `/api/assets/${assetId}/versions`);
  const first = await page({ limit: 1000 });
  const last = await page({ limit: 1000, before: first.nextBefore });
  expect([...first.items, ...last.items]).toEqual(all);
  const totals = { total: count, totalBytes: 4 * count, current: all.at(-1) };
  expect(first).toMatchObject({ ...totals, nextBefore: 1001 });
  expect(last).toMatchObject({ ...totals, nextBefore: null });
  expect((await page()).items).toHaveLength(100);
  expect((await api.get(`/api/assets/${assetId}/history`, { query: { limit: 1001 } })).status).toBe(400);
});

test('the storage report lists every file, largest first', async () => {
  const [{ files, fileCount }] = (await api.ok('GET', '/api/analytics/storage')).buckets;
  expect([fileCount, files.length]).toEqual([count + 1, count + 1]);
  expect(files.slice(0, 2).map(({ allVersionsBytes }) => allVersionsBytes)).toEqual([4 * count, 14]);
});

test('clients that leave or stall hold up no other listing, and leave no file behind', async () => {
  const url = `${server.baseUrl}/api/assets/${bucket}/objects?prefix=many/`;
  const ask = () => request(url, { headers: api.headers, agent: false, family: 4 }).on('error', () => {});
  for (let left = 0; left < 3; left++) {
    const leaving = ask().end(() => setTimeout(() => leaving.destroy(), 10 * left));
  }
  const stalled = await Promise.all([ask(), ask(), ask()].map((asked) => once(asked.end(), 'response')));
  const { headers, bytes } = await rawRequest(url, { headers: api.headers });
  expect([JSON.parse(bytes).items.length, Number(headers['content-length'])]).toEqual([count, bytes.length]);
  expect((await readdir(server.dataDir)).filter((name) => name.startsWith('.answer'))).toEqual([]);
  for (const [response] of stalled) response.destroy();
});
