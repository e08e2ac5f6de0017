import { expect, test } from 'vitest';
import { createClient } from '../../dist/sdk/index.js';
import { importsInto, summary } from '../support/imports.js';
import { bytesOf, hour, MiB, noise, second, useServer } from '../support/index.js';
import { answer, fileNamed, redirect, startSite } from '../support/site.js';

const site = await startSite();
const forbidden = await startSite();
const server = useServer({ env: { HOLDFAST_ALLOW_HOSTS: site.host } });

const urls = (...paths) => ({
  type: 'urls',
  urls: paths.map((path) => (path.startsWith('/') ? site.url + path : path)),
});
const textAt = async (url) => (await fetch(url)).text();
const tagged =
  (text) =>
  (response, { headers }) =>
    headers['if-none-match'] === `"${text}"`
      ? response.writeHead(304).end()
      : answer(text, 'text/plain', { ETag: `"${text}"` })(response);

test('a list of URLs is fetched, each failure names its cause, and a retry takes only those', async () => {
  const { api } = server.workspace;
  const imports = await importsInto(server.workspace, { settings: { max_upload_mb: 1 } });
  site.serve({
    '/app.js': answer('let a', 'text/plain'),
    '/page.html': '<h1>Wanted</h1>',
    '/login.png': answer('<h1>Sign in</h1>', 'text/html'),
    '/large.bin': (response) => response.write(noise(2 * MiB)),
    '/out.png': redirect(`${forbidden.url}/files/a.png`),
  });
  const source = urls(
    '/files/a b.png',
    '/files/a%20b.png#again',
    '',
    '/app.js',
    '/page.html',
    '/gone.png',
    '/login.png',
    '/large.bin',
    '/out.png',
    `${forbidden.url}/files/a.png`,
    `http://me:hunter2@${site.host}/files/a.png`,
    'logo.png',
  );
  const created = await api.post('/api/imports', { body: { bucketId: imports.bucketId, path: '/old', source } });
  expect(created).toMatchObject({
    status: 202,
    body: { status: 'queued', path: 'old/', source: { type: 'urls' }, counts: { total: 10 } },
  });

  const client = createClient({ baseUrl: server.baseUrl, apiKey: server.workspace.apiKey });
  const run = await client.imports.wait(created.body.id);
  const size = fileNamed('/files/a%20b.png').length + 20;
  expect([summary(run), run.bytes]).toEqual([
    { status: 'partial', imported: 3, failed: 7 },
    { total: size, done: size, fetched: size },
  ]);
  const files = [];
  for await (const file of client.imports.iterateFiles(run.id, { limit: 3 })) files.push(file);
  expect(files.map(({ key, reason }) => key ?? reason)).toEqual([
    'old/files/a b.png',
    'old/app.js',
    'old/page.html',
    'The site answered 404 Not Found',
    'The site answered with a web page, not a file',
    expect.stringContaining('File too large for bucket policy'),
    '127.0.0.1 is not a public address',
    '127.0.0.1 is not a public address',
    'The address must not hold a user name or a password',
    'The address must be a URL that begins with https://',
  ]);
  expect([forbidden.connections, JSON.stringify(files).includes('hunter2')]).toEqual([0, false]);
  expect(await bytesOf(fetch(files[0].newUrl))).toEqual(fileNamed('/files/a%20b.png'));
  const { items, warnings } = await imports.map(run);
  expect(items.map(({ newUrl }) => newUrl)).toEqual(files.slice(0, 3).map(({ newUrl }) => newUrl));
  expect(warnings).toEqual([expect.stringMatching(/^Not imported.*gone.png.* and 4 more$/)]);
  expect(await imports.map(run, { format: 'nginx' })).toContain(
    `location = "/files/a b.png" { return 301 "${files[0].newUrl}"; }`,
  );

  site.serve({ '/gone.png': fileNamed('gone.png') });
  expect(summary(await imports.retry(run))).toEqual({ status: 'partial', imported: 4, failed: 6 });
  expect(site.requests.sort()).toEqual(['GET /gone.png', 'GET /large.bin', 'GET /login.png', 'GET /out.png']);
  expect(await imports.files(run, { status: 'failed' })).toHaveLength(6);
  expect(await imports.run(urls('/missing.png'))).toMatchObject({
    status: 'failed',
    error: 'No file could be imported',
  });
});

test('running again fetches only what changed, keeps every link, and leaves alone what people did here', async () => {
  const { workspace } = server;
  const imports = await importsInto(workspace);
  const names = ['same', 'changed', 'edited', 'trashed', 'moved', 'untagged'];
  const source = urls(...names.map((name) => `/${name}.txt`));
  const serve = (edition) =>
    site.serve({
      ...Object.fromEntries(names.map((name) => [`/${name}.txt`, tagged(`${name} ${edition}`)])),
      '/same.txt': tagged('same'),
      '/untagged.txt': 'no validator',
    });
  serve(1);
  expect(summary(await imports.run(source, { dryRun: true }))).toEqual({ status: 'complete', imported: 6 });
  const first = await imports.run(source);
  expect(summary(first)).toEqual({ status: 'complete', imported: 6 });
  const before = await imports.files(first);
  const links = before.map(({ newUrl }) => newUrl);

  await workspace.put(imports.bucketId, 'edited.txt', 'mine');
  await imports.trash('trashed.txt');
  await workspace.api.ok('PATCH', `/api/assets/object/${before[4].assetId}`, { body: { key: 'elsewhere.txt' } });
  serve(2);
  const dry = await imports.run(source, { dryRun: true });
  expect([summary(dry), await textAt(links[1])]).toEqual([
    { status: 'complete', updated: 3, unchanged: 1, skipped: 2 },
    'changed 1',
  ]);

  serve(2);
  const again = await imports.run(source);
  expect((await imports.files(again)).map(({ status, reason, newUrl }) => [status, reason, newUrl])).toEqual([
    ['unchanged', null, links[0]],
    ['updated', null, links[1]],
    ['skipped', 'It has been replaced here', links[2]],
    ['skipped', 'It is in the trash here', links[3]],
    ['updated', null, links[4]],
    ['unchanged', null, links[5]],
  ]);
  expect(site.requests.join()).not.toMatch(/edited|trashed/);
  expect(again.bytes.fetched).toBe('changed 2moved 2no validator'.length);
  expect(await Promise.all([links[1], `${links[1]}?v=1`, links[2], links[4]].map(textAt))).toEqual([
    'changed 2',
    'changed 1',
    'mine',
    'moved 2',
  ]);
  expect((await imports.map(again)).warnings).toEqual([expect.stringMatching(/^In the trash.*: trashed.txt$/)]);

  expect(summary(await imports.run(source, { restoreTrashed: true }))).toEqual({
    status: 'complete',
    updated: 1,
    unchanged: 4,
    skipped: 1,
  });
  expect(await textAt(links[3])).toBe('trashed 2');
  expect(summary(await imports.run(source, { path: 'copy' }))).toEqual({ status: 'complete', imported: 6 });
});

test('two URLs with one name and the same bytes get a link each, since either may change', async () => {
  const imports = await importsInto(server.workspace);
  const source = urls('/note.txt?id=1', '/note.txt?id=2');
  const serve = (first) => site.serve({ '/note.txt?id=1': tagged(first), '/note.txt?id=2': tagged('soon') });
  serve('soon');
  const files = await imports.files(await imports.run(source));
  serve('ready');
  const again = await imports.run(source);
  expect(await Promise.all(files.map(({ newUrl }) => textAt(newUrl)))).toEqual(['ready', 'soon']);
  expect(summary(again)).toEqual({ status: 'complete', updated: 1, unchanged: 1 });
});

test('a file that is replaced here while its new bytes are on their way stays as it was replaced', async () => {
  const imports = await importsInto(server.workspace);
  site.serve({ '/a.txt': 'first' });
  await imports.run(urls('/a.txt'));
  const asked = new Promise((resolve) => site.serve({ '/a.txt': resolve }));
  const run = await imports.start(urls('/a.txt'));
  const response = await asked;
  const mine = await server.workspace.put(imports.bucketId, 'a.txt', 'mine');
  response.end('second');
  await server.settle();
  expect([summary(await imports.read(run)), await textAt(mine.url)]).toEqual([
    { status: 'complete', skipped: 1 },
    'mine',
  ]);
});

test('an import waits as long as a busy host asks, and gives up on one that never relents', async () => {
  const imports = await importsInto(server.workspace);
  const busy = (seconds) => answer('', 'text/plain', { status: 429, 'Retry-After': seconds });
  site.serve({ '/busy.txt': busy(600) });
  const run = await imports.run(urls('/busy.txt'));
  expect(run).toMatchObject({
    status: 'running',
    error: null,
    waiting: { reason: 'The site answered 429 Too Many Requests' },
  });
  site.serve({ '/busy.txt': 'now' });
  await server.advance(590 * second);
  expect(site.requests).toEqual([]);
  await server.advance(11 * second);
  expect(await imports.read(run)).toMatchObject({ status: 'complete', waiting: null });

  site.serve({ '/never.txt': busy(0) });
  const hopeless = await imports.run(urls('/never.txt', '/files/fine.txt'));
  expect(summary(hopeless)).toEqual({ status: 'partial', imported: 1, failed: 1 });
});

test('an import can be cancelled and taken up again, and goes on after a crash', async () => {
  const { api } = server.workspace;
  const imports = await importsInto(server.workspace);
  const stall = (response) => response.writeHead(200, { 'Content-Length': 100 }).write('start');
  site.serve({ '/files/a.png': stall, '/files/b.png': stall });
  const run = await imports.start(urls(...['a', 'b', 'c', 'd'].map((name) => `/files/${name}.png`)));
  await expect
    .poll(async () => summary(await imports.read(run)))
    .toEqual({ status: 'running', imported: 2, pending: 2 });
  expect((await api.post(`/api/imports/${run.id}/retry`, { body: {} })).status).toBe(409);
  expect((await api.ok('POST', `/api/imports/${run.id}/cancel`)).status).toBe('cancelled');
  expect((await api.post(`/api/imports/${run.id}/cancel`)).status).toBe(409);
  await server.settle();

  site.serve({ '/files/a.png': stall });
  await api.ok('POST', `/api/imports/${run.id}/retry`, { body: {} });
  await expect.poll(async () => (await imports.read(run)).counts.imported).toBe(3);
  await server.halt('SIGKILL');
  site.serve({});
  await server.launch();
  await server.advance(21 * second);
  expect([summary(await imports.read(run)), site.requests]).toEqual([
    { status: 'complete', imported: 4 },
    ['GET /files/a.png'],
  ]);
});

test('an import ends when its bucket is deleted, and the plan holds', async () => {
  const imports = await importsInto(server.workspace);
  const asked = new Promise((resolve) => site.serve({ '/wait.txt': resolve }));
  const run = await imports.start(urls('/wait.txt'));
  await asked;
  await server.workspace.owner.ok('DELETE', `/api/assets/${imports.bucketId}`);
  await server.settle();
  expect(await imports.read(run)).toMatchObject({ status: 'failed', error: 'The bucket has been deleted' });

  const hobby = await importsInto(await server.addWorkspace({ plan: 'hobby' }));
  site.serve({ '/huge.bin': (response) => response.writeHead(200, { 'Content-Length': 101 * MiB }).write('x') });
  expect((await hobby.files(await hobby.run(urls('/huge.bin'))))[0].reason).toMatch(/the largest upload is/);
});

test('bad requests are refused before anything is fetched', async () => {
  const space = await server.addWorkspace();
  const imports = await importsInto(space);
  const s3 = { type: 's3', bucket: 'media', accessKeyId: 'key', secretAccessKey: 'secret' };
  const statusFor = async (change) =>
    (
      await space.api.post('/api/imports', {
        body: { bucketId: imports.bucketId, source: urls('/files/a.png'), ...change },
      })
    ).status;
  site.serve({});
  for (const [change, status] of [
    [{ source: urls() }, 400],
    [{ source: urls(' ') }, 422],
    [{ source: urls(...Array(10_001).fill('/a')) }, 400],
    [{ source: { type: 'ftp' } }, 400],
    [{ dry_run: true }, 400],
    [{ path: '../up' }, 422],
    [{ bucketId: space.id }, 404],
    [{ bucketId: await server.workspace.addBucket() }, 403],
    [{ source: { ...s3, endpoint: forbidden.url } }, 422],
    [{ source: { ...s3, endpoint: site.host } }, 422],
    [{ source: { ...s3, endpoint: site.url, bucket: 'media/photos' } }, 400],
    [{ source: { type: 'cloudinary', cloudName: 'a', apiKey: 'b', apiSecret: 'c', apiUrl: forbidden.url } }, 422],
  ]) {
    expect([Object.keys(change), await statusFor(change)]).toEqual([Object.keys(change), status]);
  }
  await server.settle();
  expect([site.requests, forbidden.connections, (await space.api.ok('GET', '/api/imports')).items]).toEqual([
    [],
    0,
    [],
  ]);
});

test('a workspace has at most 20 imports open, and keeps its latest 100', async () => {
  const space = await server.addWorkspace();
  const imports = await importsInto(space);
  site.serve({ '/wait.txt': () => {} });
  const open = [];
  while (open.length < 20) open.push(await imports.start(urls('/wait.txt')));
  expect(
    (await space.api.post('/api/imports', { body: { bucketId: imports.bucketId, source: urls('/a') } })).status,
  ).toBe(409);
  for (const { id } of open.toReversed()) await space.api.ok('POST', `/api/imports/${id}/cancel`);
  for (let made = 20; made < 101; made++)
    await space.api.post(`/api/imports/${(await imports.start(urls('none'))).id}/cancel`);
  await server.advance(hour);
  expect((await space.api.ok('GET', '/api/imports')).items.at(-1).id).toBe(open[1].id);
  expect((await space.api.get(`/api/imports/${open[0].id}`)).status).toBe(404);
});
