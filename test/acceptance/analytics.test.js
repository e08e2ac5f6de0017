import { Agent } from 'node:http';
import { expect, test } from 'vitest';
import { fillStatements } from '../support/fill-bucket.js';
import { day, hour, minute, noise, picture, rawRequest, sha256, useServer } from '../support/index.js';

const server = useServer();

const report = (workspace, name, query) => workspace.api.ok('GET', `/api/analytics/${name}`, { query });

async function withFile(bytes = 'ten bytes!') {
  const workspace = await server.addWorkspace();
  const bucket = await workspace.addBucket();
  return { workspace, bucket, ...(await workspace.put(bucket, 'docs/a.txt', bytes)) };
}

async function inParallel(count, work) {
  const agent = new Agent({ keepAlive: true });
  let next = 0;
  await Promise.all(
    Array.from({ length: 16 }, async () => {
      while (next < count) await work(next++, agent);
    }),
  );
  agent.destroy();
}

test('10,000 mixed deliveries are counted exactly, across a graceful restart', async () => {
  const small = noise(3000);
  const { workspace, bucket, url, assetId } = await withFile(small);
  const large = await workspace.put(bucket, 'large.bin', noise(1_200_000));
  const secret = await workspace.put(await workspace.addBucket({ isPrivate: true }), 'secret.txt', 'x');
  const mix = [
    [url],
    [url, { headers: { Referer: 'https://blog.example/post' } }],
    [url, { headers: { Range: 'bytes=100-349' } }],
    [url, { headers: { 'If-None-Match': `"${sha256(small)}"` } }],
    [url, { method: 'HEAD' }],
    [url, { headers: { Range: 'bytes=9000-' } }],
    [`${url}?v=9`],
    [`${url}?nonsense=1`],
    [secret.url],
    [large.url, { headers: { Range: 'bytes=-777' } }],
  ];
  const seen = { requests: 0, bandwidthBytes: 0, errors: 0 };
  const half = () =>
    inParallel(5000, async (index, agent) => {
      const [target, options] = index % 1000 === 0 ? [large.url] : mix[index % mix.length];
      const { status, bytes } = await rawRequest(target, { ...options, agent });
      seen.requests++;
      if (status >= 400) seen.errors++;
      else seen.bandwidthBytes += bytes.length;
    });
  await half();
  await server.restart();
  await half();

  // The server's own flushes must bring the figures in, so this does not settle it.
  await expect.poll(() => report(workspace, 'summary'), { interval: 250 }).toMatchObject(seen);
  expect(await report(workspace, 'summary', { range: '24h' })).toMatchObject({
    requests: 10_000,
    errorRate: 40,
    cacheHitRate: 60,
    actionableDeliveryIssues: { missingFileOrRevision: 1000 },
    objectCount: 3,
    storedBytes: 1_203_001,
  });
  const { items } = await report(workspace, 'objects');
  expect(items.map((item) => item.requests)).toEqual([7990, 1010, 1000]);
  expect(items[0]).toMatchObject({
    assetId,
    bucketId: bucket,
    name: 'a.txt',
    path: 'docs/a.txt',
    visibility: 'inherit',
    errors: 3000,
  });
  expect(items[0].p95Ms).toBeGreaterThan(0);
  expect(await report(workspace, 'sources')).toMatchObject({
    totalRequests: 10_000,
    items: [
      { kind: 'direct', files: 3, share: 90 },
      { source: 'blog.example', bandwidthBytes: 3_000_000, files: 1 },
    ],
  });
  const counted = await server.sql(
    `select sum(amount) as bytes from usage_counters where workspace_id = '${workspace.id}' and resource = 'delivery_bytes'`,
  );
  expect(counted).toEqual([{ bytes: seen.bandwidthBytes }]);
});

test('traffic to many files is exact too, whether a report or the upkeep folds it in, and outlives a kill', async () => {
  const { workspace, assetId } = await withFile();
  await server.sql(fillStatements({ like: assetId, to: 399, parent: "'docs/'", name: "n || '.txt'" }));
  const ids = (await server.sql(`select id from files where workspace_id = '${workspace.id}'`)).map(({ id }) => id);
  const visitAll = (query) =>
    inParallel(ids.length, (index, agent) => rawRequest(workspace.linkTo(ids[index]) + query, { agent }));
  const backlog = async () => (await server.sql('select id from traffic_backlog')).length;
  const perFile = () =>
    server.sql(`select span, requests, bytes, errors, count(*) as files from traffic
      where workspace_id = '${workspace.id}' and asset_id <> '' group by 1, 2, 3, 4 order by 1`);
  // To the start of an hour, whose upkeep has then just run.
  await server.advance(hour - (server.now() % hour) + minute);

  for (const query of ['', '?ref=mail', '?v=9']) {
    await visitAll(query);
    await server.settle();
  }
  expect(await backlog()).toBeGreaterThan(0);
  expect(await report(workspace, 'summary')).toMatchObject({ requests: 1200, bandwidthBytes: 8000, errors: 400 });
  const [top, sources] = await Promise.all([report(workspace, 'objects'), report(workspace, 'sources')]);
  expect(top.items[0]).toMatchObject({ requests: 3, bandwidthBytes: 20, errors: 1, missingFileOrRevision: 1 });
  expect(sources.items.map(({ requests }) => requests)).toEqual([800, 400]);
  expect(await backlog()).toBe(0);

  await visitAll('');
  await server.settle();
  await server.restart({ signal: 'SIGKILL' });
  await server.advance(minute);
  const each = { requests: 4, bytes: 30, errors: 1, files: 400 };
  expect(await perFile()).toEqual(['day', 'hour'].map((span) => ({ span, ...each })));
  expect((await report(workspace, 'summary')).requests).toBe(1600);
});

test('a source is the tag, else the crawler, else the referring host, and nothing else of the visitor is kept', async () => {
  const { workspace, url, assetId } = await withFile();
  const slackbot = { 'User-Agent': 'Slackbot-LinkExpanding 1.0' };
  const visits = [
    ['?ref=news%00letter', { ...slackbot, Referer: 'https://t.co/x' }, 'tagged newsletter'],
    ['?utm_source=newsletter&utm_medium=mail', {}, 'tagged newsletter'],
    ['', { ...slackbot, Referer: 'https://t.co/x' }, 'preview Slack'],
    ['', { Referer: 'https://t.co/x' }, 'social X'],
    ['', { Referer: 'https://mobile.twitter.com/' }, 'social X'],
    ['', { Referer: 'https://www.google.co.uk/search?q=private' }, 'search Google'],
    ['', { Referer: 'https://www.Shop.example:8443/private?a=b' }, 'site shop.example'],
    ['', { Referer: 'https://nott.co/' }, 'site nott.co'],
    ['', { Referer: `${server.baseUrl}/files` }, 'service Holdfast'],
    ['', { Referer: 'nonsense' }, 'direct direct'],
  ];
  for (const [query, headers] of visits) await rawRequest(url + query, { headers });
  await server.settle();
  const { items, sourceCount } = await report(workspace, 'sources', { assetId, limit: 50 });
  expect(items.flatMap((item) => Array(item.requests).fill(`${item.kind} ${item.source}`)).sort()).toEqual(
    visits.map((visit) => visit[2]).sort(),
  );
  expect(await report(workspace, 'sources', { limit: 1 })).toMatchObject({
    totalRequests: 10,
    sourceCount,
    items: [{ share: 20 }],
  });
  expect(JSON.stringify(await server.sql('select * from traffic_sources'))).not.toMatch(/127\.0\.0\.1|private/);
});

test('invented tags cannot grow the tables without bound, and are still counted', async () => {
  const { workspace, url } = await withFile();
  await server.advance(day - (server.now() % day));
  await inParallel(1100, (index, agent) => rawRequest(`${url}?ref=tag${index}`, { agent }));
  await server.settle();
  expect(await report(workspace, 'sources', { limit: 1 })).toMatchObject({
    totalRequests: 1100,
    sourceCount: 501,
    items: [{ source: '(other)', requests: 600 }],
  });
});

test('windows are whole UTC hours and days, a render is no cache hit, and old rollups go', async () => {
  await server.advance(day - (server.now() % day) + 10 * minute);
  const { workspace, url } = await withFile(await picture());
  for (const query of ['?w=10', '?w=10', '', '']) await rawRequest(url + query);
  await server.advance(2 * hour);
  await rawRequest(url);
  await server.settle();
  const hourly = await report(workspace, 'series', { range: '24h' });
  expect(hourly.points.map((point) => point.requests)).toEqual([...Array(21).fill(0), 4, 0, 1]);
  expect(hourly.points[21]).toMatchObject({ at: expect.stringMatching(/T00:00:00$/), cacheHits: 3, cacheHitRate: 75 });
  const highest = Math.max(...hourly.points.map((point) => point.p95Ms));
  expect((await report(workspace, 'summary', { range: '30d' })).p95Ms).toBe(highest);

  const totals = () =>
    Promise.all(['24h', '7d', '30d'].map(async (range) => (await report(workspace, 'summary', { range })).requests));
  await server.advance(6 * day);
  expect(await report(workspace, 'series')).toMatchObject({
    interval: 'day',
    points: [{ requests: 5 }, ...Array(6).fill({ requests: 0 })],
  });
  await server.advance(day);
  expect(await totals()).toEqual([0, 0, 5]);
  await server.advance(26 * day);
  expect(await server.sql('select * from traffic')).toEqual([]);
  expect(await server.sql('select * from traffic_sources')).toEqual([]);
});

test('requests for a deleted file count as missing, under its old name', async () => {
  const { workspace, bucket, url } = await withFile();
  await workspace.api.ok('DELETE', `/api/assets/${bucket}/objects`, { query: { key: 'docs/a.txt' } });
  await rawRequest(url);
  await rawRequest(workspace.linkTo(crypto.randomUUID()));
  await server.settle();
  expect((await report(workspace, 'objects')).items).toMatchObject([
    { name: 'a.txt', bucketId: null, path: null, missingFileOrRevision: 1 },
  ]);
});

test('activity says "You" only to the person who acted', async () => {
  const { workspace, assetId } = await withFile();
  await workspace.api.ok('PATCH', `/api/assets/${assetId}/versions/1`, { body: { label: 'First' } });
  const { items } = await workspace.owner.ok('GET', '/api/analytics/activity', { query: { limit: 2 } });
  expect(items).toMatchObject([
    { title: 'Revision labelled', assetId, assetName: 'a.txt', actor: null, success: true },
    { title: 'File uploaded', action: 'bucket.object_replace', actor: 'You', metadata: { version: 1 } },
  ]);
  const older = await report(workspace, 'activity', { before: items[1].id });
  expect(older.items.map(({ title, actor }) => [title, actor])).toEqual([
    ['Bucket made public', null],
    ['Bucket created', null],
    ['API key created', null],
  ]);
});

test('the storage report lists the largest first, and what old revisions and the trash take', async () => {
  const { workspace, bucket, assetId } = await withFile();
  await workspace.put(bucket, 'docs/a.txt', 'abc');
  await workspace.put(bucket, 'b.txt', 'abcde');
  await workspace.put(bucket, 'c.txt', 'ab');
  await workspace.api.ok('DELETE', `/api/assets/${bucket}/objects`, { query: { key: 'c.txt', trash: true } });
  await workspace.addBucket({ name: 'Empty' });
  const storage = await report(workspace, 'storage');
  expect(storage).toMatchObject({
    usedBytes: 20,
    remainingBytes: storage.limitBytes - 20,
    olderRevisionBytes: 10,
    trashBytes: 2,
  });
  expect(storage.buckets).toMatchObject([
    {
      bucketId: bucket,
      bytes: 18,
      fileCount: 2,
      files: [
        { assetId, path: 'docs/a.txt', currentBytes: 3, allVersionsBytes: 13, versionCount: 2 },
        { name: 'b.txt' },
      ],
    },
    { name: 'Empty', bytes: 0, files: [] },
  ]);
  expect((await report(workspace, 'storage', { filesPerBucket: 1 })).buckets[0]).toMatchObject({
    fileCount: 2,
    files: [{ assetId }],
  });
  expect((await report(workspace, 'summary')).objectCount).toBe(2);
});

test.each([
  'summary?range=1y',
  'series?range=toString',
  'objects?limit=26',
  'objects?limit=0',
  'sources?limit=51',
  'activity?limit=101',
])('%s is refused with 422', async (target) => {
  expect((await server.workspace.api.get(`/api/analytics/${target}`)).status).toBe(422);
});
