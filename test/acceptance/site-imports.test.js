import { gzipSync } from 'node:zlib';
import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import { createClient } from '../../dist/sdk/index.js';
import { atOnce } from '../support/clients.js';
import { bytesOf, MiB, noise, second, useServer } from '../support/index.js';
import { answer, fileNamed, importMedia, redirect, scanSite, scans, startSite } from '../support/site.js';

const site = await startSite();
const cdn = await startSite();
const forbidden = await startSite();
const server = useServer({ env: { HOLDFAST_ALLOW_HOSTS: `${site.host},${cdn.host}` } });

const short = (url) => url.replace(site.url, '').replace(cdn.url, 'cdn:');
const find = ({ media }, path) => media.find((item) => short(item.originalUrl) === path);

async function scanned(paths, routes = {}, bucket = {}) {
  const space = await server.addWorkspace();
  site.serve({ '/': paths.map((path) => `<img src="${path}">`).join(''), ...routes });
  const scan = await scanSite(space, site.url);
  const path = `${scans}/${scan.id}`;
  const bucketId = await space.addBucket(bucket);
  const keys = async () =>
    Object.fromEntries(
      (await space.api.ok('GET', `${path}/map`)).items.map((item) => [short(item.originalUrl), item.key]),
    );
  const countFiles = async () => (await space.api.ok('GET', '/api/assets/objects')).items.length;
  return { space, scan, path, bucketId, keys, countFiles, read: () => space.api.ok('GET', path) };
}

test('an import keeps folders, overwrites nothing, and imports nothing twice', async () => {
  const logo = fileNamed('logo.png');
  const routes = {
    '/logo.png': logo,
    '/logo.png?v=2': logo,
    '/get?id=3': answer('a,b', 'text/csv', { 'Content-Disposition': 'attachment; filename="../prices.csv"' }),
    '/avatar/': answer(logo, 'image/png'),
    '/zipped.txt': answer(gzipSync('plain'), 'text/plain', { 'Content-Encoding': 'gzip' }),
    '/chunked.png': (response) => response.writeHead(200, { 'Content-Type': 'text/plain' }).end(logo),
  };
  const files = [
    '/files/2024/été 1.png',
    '/files/caf%E9.png',
    '/files/..%2Fup.png',
    '/files/taken.png',
    `${cdn.url}/files/far.png`,
  ];
  const { space, scan, path, bucketId, keys, countFiles } = await scanned(
    [...files, ...Object.keys(routes), '/gone.png'],
    routes,
  );
  const mine = await space.put(bucketId, 'old/files/taken.png', fileNamed('mine.png'));

  const body = { bucketId, path: '/old/' };
  const first = await space.api.post(`${path}/import`, { body: { ...body, mediaIds: [find(scan, '/logo.png').id] } });
  expect(first).toMatchObject({ status: 202, body: { status: 'importing', warning: null } });
  await server.settle();
  expect(await keys()).toEqual({ '/logo.png': 'old/logo.png' });

  await atOnce(3, () => space.api.ok('POST', `${path}/import`, { body }));
  const done = await importMedia(space, scan, body);
  expect(done).toMatchObject({ status: 'complete', progress: 100, warning: null });
  expect(await keys()).toEqual({
    '/logo.png': 'old/logo.png',
    '/logo.png?v=2': 'old/logo.png',
    '/get?id=3': 'old/prices.csv',
    '/avatar/': 'old/avatar/index.png',
    '/zipped.txt': 'old/zipped.txt',
    '/chunked.png': 'old/chunked.png',
    '/files/2024/%C3%A9t%C3%A9%201.png': 'old/files/2024/été 1.png',
    '/files/caf%E9.png': 'old/files/café.png',
    '/files/..%2Fup.png': 'old/files/.._up.png',
    '/files/taken.png': 'old/files/taken (2).png',
    'cdn:/files/far.png': 'old/127.0.0.1/files/far.png',
  });
  expect(await countFiles()).toBe(11);
  expect(site.requests.filter((line) => line === 'GET /files/taken.png')).toHaveLength(1);
  expect(await bytesOf(fetch(mine.url))).toEqual(fileNamed('mine.png'));
  for (const item of done.media.filter(({ broken }) => !broken)) {
    const bytes = await bytesOf(fetch(item.originalUrl));
    expect(item).toMatchObject({
      importStatus: 'imported',
      newUrl: space.linkTo(item.importedAssetId),
      byteSize: bytes.length,
    });
    expect(await bytesOf(fetch(item.newUrl))).toEqual(bytes);
  }

  const statusFor = async (change) => (await space.api.post(`${path}/import`, { body: { ...body, ...change } })).status;
  expect(await statusFor({ mediaIds: [find(scan, '/gone.png').id] })).toBe(422);
  expect(await statusFor({ mediaIds: [bucketId] })).toBe(422);
  expect(await statusFor({ path: '../up' })).toBe(422);
  expect(await statusFor({ bucketId: scan.id })).toBe(404);
  expect(await statusFor({ bucketId: await server.workspace.addBucket() })).toBe(403);
});

test('one failure stops no other file, names its cause, and can be tried again', async () => {
  const names = ['fine', 'vanished', 'cut', 'empty', 'endless', 'posing', 'out'];
  const { space, scan, bucketId, countFiles } = await scanned(
    names.map((name) => `/files/${name}.png`),
    {},
    { settings: { max_upload_mb: 1 } },
  );
  site.serve({
    '/files/vanished.png': answer('No', 'text/html', { status: 410 }),
    '/files/cut.png': (response) =>
      response.writeHead(200, { 'Content-Length': 99 }).write('part', () => response.destroy()),
    '/files/empty.png': answer('', 'image/png'),
    '/files/endless.png': (response) => response.write(noise(2 * MiB)),
    '/files/posing.png': answer('<!doctype html><html><script></script></html>', 'image/png'),
    '/files/out.png': redirect(`${forbidden.url}/files/secret.png`),
  });
  const done = await importMedia(space, scan, { bucketId });
  expect(Object.fromEntries(names.map((name) => [name, find(done, `/files/${name}.png`).error]))).toEqual({
    fine: null,
    vanished: 'The site answered 410 Gone',
    cut: 'The request failed: ECONNRESET',
    empty: 'The file is empty',
    endless: expect.stringContaining('File too large for bucket policy'),
    posing: expect.stringContaining('does not match its type'),
    out: '127.0.0.1 is not a public address',
  });
  expect([done.status, find(done, '/files/cut.png').importStatus, await countFiles()]).toEqual([
    'complete',
    'failed',
    1,
  ]);
  expect(forbidden.connections).toBe(0);

  site.serve({});
  expect((await importMedia(space, scan, { bucketId })).media.map(({ error }) => error)).toEqual(Array(7).fill(null));
  expect([await countFiles(), site.requests.length]).toEqual([7, 6]);
});

test('a private destination is named, and a trashed file leaves the map until it is imported again', async () => {
  const { space, scan, path, bucketId, keys, read } = await scanned(['/files/a/b.png'], {}, { isPrivate: true });
  expect((await space.api.ok('POST', `${path}/import`, { body: { bucketId } })).warning).toMatch(/private/);
  await server.settle();
  const { warning, media } = await read();
  expect([warning, (await fetch(media[0].newUrl)).ok]).toEqual([expect.stringMatching(/private/), false]);
  await space.owner.ok('POST', `/api/assets/${bucketId}/privacy`, { query: { is_private: false } });
  expect((await read()).warning).toBeNull();

  const client = createClient({ baseUrl: server.baseUrl, apiKey: space.apiKey });
  await client.files.delete(bucketId, { key: 'files/a/b.png', trash: true });
  expect([await keys(), (await read()).media[0].newUrl]).toEqual([{}, null]);
  expect((await fetch((await importMedia(space, scan, { bucketId })).media[0].newUrl)).status).toBe(200);
});

test('an import can be cancelled, and goes on after a crash with the files that are left', async () => {
  const paths = ['a', 'b', 'c', 'd', 'e', 'f'].map((name) => `/files/${name}.png`);
  const { space, path, bucketId, read, countFiles } = await scanned(paths);
  const stall = (response) => response.write('start');
  const start = () => space.api.ok('POST', `${path}/import`, { body: { bucketId } });
  site.serve({ '/files/a.png': stall, '/files/b.png': stall, '/files/c.png': stall });
  await start();
  await expect.poll(read).toMatchObject({ status: 'importing', progress: 50 });
  await space.api.ok('POST', `${path}/cancel`);
  await server.settle();
  const { status, media } = await read();
  expect([status, ...media.map((item) => item.importStatus)]).toEqual([
    'cancelled',
    null,
    null,
    null,
    ...Array(3).fill('imported'),
  ]);

  site.serve({ '/files/a.png': stall });
  await start();
  await expect.poll(countFiles).toBe(5);
  await server.halt('SIGKILL');
  site.serve({});
  await server.launch();
  await server.advance(21 * second);
  const done = await read();
  expect([done.status, await countFiles(), site.requests]).toEqual(['complete', 6, ['GET /files/a.png']]);
  for (const item of done.media) expect(await bytesOf(fetch(item.newUrl))).toEqual(fileNamed(short(item.originalUrl)));
});

test('no cell of the CSV is a formula, and the maps of servers hold one host each', async () => {
  const names = ['/=1+1.txt', '/+2;=3.txt', '/-4.txt', '/@SUM(5,%226%22).txt', '/star*/:id.txt', '/get.txt?id=3&x=*'];
  const routes = Object.fromEntries(names.map((name) => [name, name]));
  const { space, scan, path, bucketId } = await scanned([...names, `${cdn.url}/files/far.png`], routes);
  const done = await importMedia(space, scan, { bucketId });
  const map = (query) => space.api.get(`${path}/map`, { query });
  const link = (name) => find(done, name).newUrl;

  const csv = await map({ format: 'csv' });
  const rows = parse(csv.body, { columns: true });
  expect(csv.headers.get('content-disposition')).toBe('attachment; filename="redirects.csv"');
  expect(rows.map((row) => [row.originalUrl, row.newUrl]).sort()).toEqual(
    done.media.map((item) => [item.originalUrl, item.newUrl]).sort(),
  );
  expect(rows.flatMap(Object.values).filter((cell) => /^[=+\-@\t\r]/.test(cell))).toEqual([]);
  expect(rows.map(({ key }) => key)).toContain(`'@SUM(5,"6").txt`);

  const netlify = (await map({ format: 'netlify' })).body.split('\n');
  expect(netlify).toContain(`/star%2A/%3Aid.txt  ${link('/star*/:id.txt')}  301!`);
  expect(netlify.slice(1, 3)).toEqual([
    `# Files of ${cdn.host} have a map of their own.`,
    `/get.txt  id=3  x=%2A  ${link('/get.txt?id=3&x=*')}  301!`,
  ]);
  expect(netlify.join()).not.toContain('far.png');
  const far = (await map({ format: 'nginx', host: cdn.host })).body.split('\n').filter((line) => /^\w/.test(line));
  expect(far).toEqual([`location = "/files/far.png" { return 301 "${link('cdn:/files/far.png')}"; }`]);
  expect((await map({ format: 'apache' })).status).toBe(400);
});
