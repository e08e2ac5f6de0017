import { gzipSync } from 'node:zlib';
import { parse } from 'csv-parse/sync';
import { lookup } from 'mime-types';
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
    cut: 'The server hung up before its answer was whole. Try again',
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
  expect(netlify.slice(1, 4)).toEqual([
    `# Files of ${cdn.host} have a map of their own.`,
    expect.stringMatching(/^# Warning. Netlify passes the query on.*: \/get.txt\?id=3&x=\*$/),
    `/get.txt  id=3  x=%2A  ${link('/get.txt?id=3&x=*')}  301!`,
  ]);
  expect(netlify.join()).not.toContain('far.png');
  const far = (await map({ format: 'nginx', host: cdn.host })).body.split('\n').filter((line) => /^\w/.test(line));
  expect(far).toEqual([`location = "/files/far.png" { return 301 "${link('cdn:/files/far.png')}"; }`]);
  expect((await map({ format: 'apache' })).status).toBe(400);
});

const guarded =
  (allows) =>
  (response, { url, headers }) =>
    allows(headers)
      ? answer(fileNamed(url), lookup(url))(response)
      : answer('No', 'text/html', { status: 403 })(response);
const fromSite = guarded(({ referer }) => referer?.startsWith(site.url));

test('a picture behind hotlink protection is found and imported', async () => {
  const { space, scan, bucketId, keys } = await scanned(['/hotlink.png'], { '/hotlink.png': fromSite });
  expect(scan.media).toMatchObject([{ broken: false, statusCode: 200 }]);
  await importMedia(space, scan, { bucketId });
  expect(await keys()).toEqual({ '/hotlink.png': 'hotlink.png' });
});

test('a scan and an import get what a browser gets from a site that guards its files', async () => {
  const page = `<link rel=stylesheet href=/site.css><img src=/hotlink.png><img src=/cookie.png><img src=/agent.png>
    <img src=${cdn.url}/hotlink.png><img src=${cdn.url}/no-referrer.png referrerpolicy=no-referrer>`;
  cdn.serve({
    '/hotlink.png': guarded(({ referer }) => referer === `${site.url}/`),
    '/no-referrer.png': guarded(({ referer }) => !referer),
  });
  const { space, scan, bucketId } = await scanned([], {
    '/': '<a href=/gallery>Gallery</a>',
    '/gallery': (response, { headers }) =>
      headers.cookie === 'seen=1'
        ? answer(page, 'text/html')(response)
        : response.writeHead(302, { 'Set-Cookie': 'seen=1', Location: '/gallery' }).end(),
    '/site.css': (response, { headers }) =>
      answer(headers.referer ? 'a { background: url(/files/back.png) }' : '', 'text/css')(response),
    '/hotlink.png': fromSite,
    '/cookie.png': guarded(({ cookie }) => cookie === 'seen=1'),
    '/agent.png': guarded((headers) => headers['user-agent'].startsWith('Mozilla/') && headers['accept-language']),
  });
  const { media, skipped } = await importMedia(space, scan, { bucketId });
  expect([skipped, media.map(({ importStatus, error }) => error ?? importStatus)]).toEqual([
    [],
    Array(6).fill('imported'),
  ]);
});

test('a download has the name that a browser would give it', async () => {
  const names = {
    'attachment; filename=Price list 2024.pdf': 'Price list 2024.pdf',
    'attachment; filename="a;b.pdf";': 'a;b.pdf',
    'filename=no type.pdf': 'no type.pdf',
    "attachment; filename='single.pdf'": 'single.pdf',
    'attachment; filename="C:\\docs\\windows.pdf"': 'windows.pdf',
    [`attachment; filename="${Buffer.from('größe.pdf').toString('latin1')}"`]: 'größe.pdf',
    'attachment; filename=caf%C3%A9.pdf': 'café.pdf',
    "attachment; filename=plain.pdf; filename*=UTF-8''%E6%97%A5 %E6%9C%AC.pdf": '日 本.pdf',
    'attachment; filename="=?utf-8?B?w6l0w6kucGRm?="': 'été.pdf',
    'attachment; filename=Report v1.2': 'Report v1.2.pdf',
    'attachment; filename=model.blend1': 'model.blend1',
    'attachment; filename=..': 'get.php.pdf',
  };
  const routes = Object.keys(names).map((header, id) => [
    `/get.php?id=${id}`,
    answer(`%PDF-1.4 ${id}`, 'application/pdf', { 'Content-Disposition': header }),
  ]);
  const { space, scan, bucketId, keys } = await scanned(
    routes.map(([path]) => path),
    Object.fromEntries(routes),
  );
  await importMedia(space, scan, { bucketId });
  expect(await keys()).toEqual(Object.fromEntries(Object.values(names).map((name, id) => [`/get.php?id=${id}`, name])));
});

test('a later scan gives the same map, whatever was replaced or trashed here, also after an upgrade', async () => {
  const paths = ['/files/p.png?w=100', '/files/p.png?w=200', '/files/replaced.png', '/files/trashed.png'];
  const { space, scan, path, bucketId, countFiles, read } = await scanned(paths);
  const mapOf = async ({ id }) => (await space.api.ok('GET', `${scans}/${id}/map`)).items;
  const importAgain = async (body) => importMedia(space, await scanSite(space, site.url), { bucketId, ...body });
  const first = await mapOf(await importMedia(space, scan, { bucketId }));
  const mine = await space.put(bucketId, 'files/replaced.png', fileNamed('mine.png'));
  await space.api.ok('DELETE', `/api/assets/${bucketId}/objects`, { query: { key: 'files/trashed.png', trash: true } });
  const trashed = { newUrl: null, trashedAssetId: first[3].assetId };
  expect(find(await read(), paths[3])).toMatchObject(trashed);
  expect(await space.api.ok('GET', `${path}/map`, { query: { format: 'caddy' } })).toMatch(
    /^# Warning. In the trash.*: files\/trashed.png$/m,
  );
  expect(find(await importAgain({ restoreTrashed: false }), paths[3])).toMatchObject(trashed);

  expect(await mapOf(await importAgain())).toEqual(first);
  // Release 1.0 recorded no origins.
  await server.sql(
    `delete from import_origins where file_id in (select id from files where bucket_id = '${bucketId}')`,
  );
  expect(await mapOf(await importAgain())).toEqual(first);
  expect([await countFiles(), await bytesOf(fetch(mine.url))]).toEqual([4, fileNamed('mine.png')]);
});

test('an import that release 1.0 left unfinished goes on', async () => {
  const { space, scan, bucketId, keys, read } = await scanned(['/files/a.png']);
  const pending = JSON.stringify({ bucketId, folder: 'old/', userId: null, keyId: null });
  await server.sql(`update site_media set pending = '${pending}' where scan_id = '${scan.id}'`);
  await server.sql(`update site_scans set status = 'importing', imports_asked = 1 where id = '${scan.id}'`);
  await server.sql(
    `update jobs set type = 'site-imports.import', status = 'queued', run_at = 0 where workspace_id = '${space.id}' and type = 'site-imports.scan'`,
  );
  await server.settle();
  expect([(await read()).status, await keys()]).toEqual(['complete', { '/files/a.png': 'old/files/a.png' }]);
});

test('a private file is named, and a map says which rules it cannot express', async () => {
  const paths = [
    '/files/q.png?small',
    '/files/q.png?large',
    '/files/r.png?a=1&b=2',
    '/files/r.png?b=2&a=1',
    '/files/s.png',
  ];
  const { space, scan, path, bucketId, read } = await scanned([...paths, `${cdn.url}/files/far.png`]);
  const { importedAssetId } = find(await importMedia(space, scan, { bucketId }), '/files/s.png');
  await space.api.ok('PATCH', `/api/assets/object/${importedAssetId}`, { body: { visibility: 'private' } });
  const { warning, media } = await read();
  expect(warning).toBe('files/s.png is private, so its new link will not open for visitors.');
  expect(media.filter(({ isPrivate }) => isPrivate)).toMatchObject([{ importedAssetId }]);

  const text = await space.api.ok('GET', `${path}/map`, { query: { format: 'netlify' } });
  expect(text.match(/^\/\S+/gm)).toEqual(['/files/r.png', '/files/s.png']);
  const notes = (format) => space.api.ok('GET', `${path}/map/notes`, { query: { format } });
  const { hosts, warnings } = await notes('netlify');
  expect([hosts, warnings]).toEqual([
    [site.host, cdn.host],
    [
      expect.stringMatching(/^Private.*: files\/s.png$/),
      expect.stringMatching(/only as name=value.*: \/files\/q.png\?large and \/files\/q.png\?small$/),
      expect.stringMatching(/passes the query on.*: \/files\/r.png\?a=1&b=2$/),
      expect.stringMatching(/cannot tell it from another.*: \/files\/r.png\?b=2&a=1$/),
    ],
  ]);
  for (const said of warnings) expect(text).toContain(`# Warning. ${said}\n`);
  expect((await notes('nginx')).warnings).toEqual(warnings.slice(0, 1));
});
