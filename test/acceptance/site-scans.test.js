import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { atOnce, refusal, tally } from '../support/clients.js';
import { day, MiB, second, useServer } from '../support/index.js';
import { freePort } from '../support/ports.js';
import { answer, fileNamed, redirect, scanSite, scans, startSite } from '../support/site.js';

const site = await startSite();
const cdn = await startSite();
const forbidden = await startSite();
const down = `127.0.0.1:${await freePort()}`;
const server = useServer({ env: { HOLDFAST_ALLOW_HOSTS: `${site.host},${cdn.host},${down}` } });

const short = (url) => url.replace(site.url, '').replace(cdn.url, 'cdn:');
const byPath = ({ media }) => Object.fromEntries(media.map((item) => [short(item.originalUrl), item]));
const reasonsOf = ({ skipped }) => Object.fromEntries(skipped.map(({ url, reason }) => [short(url), reason]));
const scan = (maxPages) => scanSite(server.workspace, site.url, maxPages);
const read = (id, workspace = server.workspace) => workspace.api.ok('GET', `${scans}/${id}`);
const hang = () => {};
const sitemap = (root, entry, ...paths) =>
  `<?xml version="1.0"?><${root}>${paths.map((path) => `<${entry}><loc> ${site.url}${path} </loc></${entry}>`).join('')}</${root}>`;

test('a scan finds exactly the media of a site with redirects, loops, a huge page and broken links', async () => {
  site.serve({
    '/robots.txt': `User-agent: *\nDisallow: /private\nSitemap: ${site.url}/index.xml`,
    '/index.xml': sitemap('sitemapindex', 'sitemap', '/pages.xml.gz'),
    '/pages.xml.gz': gzipSync(sitemap('urlset', 'url', '/orphan?a=1&amp;b=2', '/home/', '/files/listed.pdf')),
    '/': redirect('/home/'),
    '/home/': `<link rel=stylesheet href=../css/main.css><link rel=icon href=/files/icon.png>
      <img src=/files/logo.png><img src="/files/logo.png#again">
      <img srcset="/files/w_1,h_1/a.png 1x,/files/w_2,h_2/a.png 2x" data-src=/files/lazy.png data-srcset="/files/lazy2.png 2x">
      <img src="${cdn.url}/files/far.png"><img src=/gone.png><img src=/moved.png><img src=/soft.png><img src=/round.png>
      <a href=/about#team>About</a><a href=/old-about>Again</a><a href=/loop>Loop</a><a href=/huge>Huge</a>
      <a href=/missing>404</a><a href=/private/page>No</a><a href=/back-door>No</a><a href=/away>Away</a>
      <a href="${cdn.url}/page">Other site</a><a href="/download?id=3">Prices</a><a href=/feed>Feed</a>`,
    '/about': `<link rel=stylesheet href=/css/main.css><a href=/home/>Home</a><img src=/files/logo.png>
      <video src=/no-head.mp4></video><audio src=/hangs-up.mp3></audio><a href="/download?id=3">Prices</a><a href=/latin>Café</a>`,
    '/latin': answer(Buffer.from('<img src="/files/café.png">', 'latin1'), 'text/html; charset=iso-8859-1'),
    '/orphan?a=1&b=2': '<a href=/files/report.pdf>Report</a>',
    '/css/main.css': '@import "parts/more.css"; body { background: url(../files/back.png) }',
    '/css/parts/more.css': '@import url(../main.css); @font-face { src: url("../../files/type.woff2") }',
    '/old-about': redirect('/about'),
    '/loop': redirect('/loop2'),
    '/loop2': redirect('/loop'),
    '/back-door': redirect('/private/other'),
    '/away': redirect(`${cdn.url}/page`),
    '/huge': answer(gzipSync(`<img src=/files/never.png>${' '.repeat(11 * MiB)}`), 'text/html', {
      'Content-Encoding': 'gzip',
    }),
    '/download?id=3': answer('%PDF-1.4', 'application/pdf'),
    '/feed': answer('<rss/>', 'application/rss+xml'),
    '/moved.png': redirect('/files/there.png'),
    '/round.png': redirect('/round.png'),
    '/soft.png': answer('<h1>Not found</h1>', 'text/html'),
    '/no-head.mp4': (response, { method }) =>
      answer('video', 'video/mp4', { status: method === 'HEAD' ? 405 : 200 })(response),
    '/hangs-up.mp3': (response, { method }) =>
      method === 'HEAD' ? response.destroy() : answer('sound', 'audio/mpeg')(response),
  });
  const result = await scan();
  const media = byPath(result);
  expect(result).toMatchObject({
    status: 'complete',
    progress: 100,
    maxPages: 50,
    pagesScanned: 4,
    mediaFound: 19,
    error: null,
  });
  expect(
    Object.fromEntries(Object.entries(media).map(([path, item]) => [path, item.broken ? item.error : item.mediaType])),
  ).toEqual({
    '/files/logo.png': 'image',
    '/files/icon.png': 'image',
    '/files/w_1,h_1/a.png': 'image',
    '/files/w_2,h_2/a.png': 'image',
    '/files/lazy.png': 'image',
    '/files/lazy2.png': 'image',
    '/files/back.png': 'image',
    '/files/caf%C3%A9.png': 'image',
    '/files/type.woff2': 'font',
    '/files/report.pdf': 'document',
    '/files/listed.pdf': 'document',
    '/download?id=3': 'document',
    'cdn:/files/far.png': 'image',
    '/moved.png': 'image',
    '/no-head.mp4': 'video',
    '/hangs-up.mp3': 'audio',
    '/gone.png': 'The site answered 404 Not Found',
    '/soft.png': 'The site answered with a web page, not a file',
    '/round.png': 'More than 8 redirects',
  });
  const pageUrls = [`${site.url}/home/`, `${site.url}/about`];
  expect(result.media[0]).toMatchObject({
    originalUrl: `${site.url}/files/logo.png`,
    contentType: 'image/png',
    byteSize: fileNamed('/files/logo.png').length,
    statusCode: 200,
    references: 3,
    pageUrls,
    importedAssetId: null,
    newUrl: null,
  });
  expect(media['/files/type.woff2']).toMatchObject({ references: 2, pageUrls });
  expect(media['/download?id=3']).toMatchObject({ references: 2, pageUrls });
  expect(media['/gone.png']).toMatchObject({ statusCode: 404, byteSize: null });
  expect(reasonsOf(result)).toEqual({
    '/loop': 'It redirects in a loop',
    '/huge': `The answer is larger than ${10 * MiB} bytes`,
    '/missing': 'The site answered 404 Not Found',
    '/private/page': 'robots.txt does not allow Holdfast to read it',
    '/back-door': 'robots.txt does not allow Holdfast to read it',
  });

  const again = site.requests.filter((line, at) => site.requests.indexOf(line) < at && !line.includes('round'));
  // The first address is also asked for once before the scan is accepted.
  expect(again).toEqual(['GET /', 'GET /home/']);
  expect(site.requests.filter((line) => /private|GET \/files/.test(line))).toEqual([]);
  expect(cdn.requests).toEqual(['HEAD /files/far.png']);
});

test('a scan finds files that only a sitemap, JSON-LD or microdata names', async () => {
  const product = {
    '@context': 'https://schema.org',
    '@id': `${site.url}/files/no.png`,
    name: 'hat.png',
    url: `${site.url}/hat`,
    image: [`${site.url}/files/a.png`, { '@type': 'ImageObject', url: '/picture?id=1' }, { '@id': '/#logo' }],
    video: { contentUrl: '/files/b.mp4', embedUrl: '/player', thumbnailUrl: 'files/c.png' },
    manual: `${site.url}/files/d.pdf`,
  };
  const picture = `<image:image><image:loc>${site.url}/files/e.png?a=1&#x26;b=2</image:loc></image:image>`;
  const pages = Array(1100).fill('/page?a=1&#038;b=2&amp;c=3');
  site.serve({
    '/': `<script type="application/ld+json">${JSON.stringify(product).replaceAll('/', '\\/')},</script>
      <meta itemprop=image content=/files/f.png>`,
    '/sitemap.xml': sitemap('urlset', 'url', ...pages).replace('</url>', `${picture}</url>`),
    '/page?a=1&b=2&c=3': '<img src=/files/g.png>',
    '/picture?id=1': answer(fileNamed('a.png'), 'image/png'),
  });
  const result = await scan();
  const files = ['a.png', 'b.mp4', 'c.png', 'd.pdf', 'e.png?a=1&b=2', 'f.png', 'g.png'].map((name) => `/files/${name}`);
  expect([Object.keys(byPath(result)).sort(), result.skipped]).toEqual([[...files, '/picture?id=1'], []]);
});

test('a site that is down is reported in words', async () => {
  const { body } = await server.workspace.api.post(scans, { body: { url: `http://${down}` } });
  expect(body.message).toMatch(/^The site cannot be scanned. The server refuses connections. Check the address/);
});

test('a redirect to a loopback port that is not allowed is refused, and nothing arrives there', async () => {
  const out = redirect(`${forbidden.url}/files/secret.png`);
  site.serve({
    '/': `<link rel=stylesheet href=/out.css><a href=/out>Page</a><img src=/out.png><img src=${forbidden.url}/files/a.png>`,
    '/out': out,
    '/out.png': out,
    '/out.css': out,
    '/sitemap.xml': out,
  });
  const result = await scan();
  const refused = '127.0.0.1 is not a public address';
  expect(result.media.map(({ broken, error }) => [broken, error])).toEqual(Array(2).fill([true, refused]));
  expect(reasonsOf(result)).toEqual({ '/out.css': refused, '/out': `Its redirect was refused: ${refused}` });
  for (const url of [forbidden.url, `${site.url}/out`]) {
    const { status, body } = await server.workspace.api.post(scans, { body: { url } });
    expect([status, body.message]).toEqual([422, `The site cannot be scanned. ${refused}`]);
  }
  site.routes['/robots.txt'] = out;
  expect(await scan()).toMatchObject({ status: 'failed', error: `robots.txt cannot be read. ${refused}` });
  expect(forbidden.connections).toBe(0);
});

test('a page that never ends is given up, and progress shows meanwhile', async () => {
  site.serve({
    '/': '<img src=/files/a.png><a href=/slow>Slow</a>',
    '/slow': (response) => response.writeHead(200, { 'Content-Type': 'text/html' }).write('<img src=/files/b.png>'),
  });
  const created = await server.workspace.api.post(scans, { body: { url: ` ${site.url}/#top ` } });
  expect(created).toMatchObject({ status: 202, body: { url: `${site.url}/`, status: 'queued', progress: 0 } });
  await expect.poll(() => site.requests).toContain('GET /slow');
  expect(await read(created.body.id)).toMatchObject({
    status: 'running',
    pagesScanned: 1,
    mediaFound: 1,
    progress: 30,
  });
  await server.advance(16 * second);
  const result = await read(created.body.id);
  expect([result.status, Object.keys(byPath(result))]).toEqual(['complete', ['/files/a.png']]);
  expect(reasonsOf(result)).toEqual({ '/slow': 'No complete answer in 15 seconds' });
});

test('files are delivered while a page defeats the parser, and the scan goes on without it', async () => {
  const file = await server.workspace.put(await server.workspace.addBucket(), 'a.txt', 'still here');
  const unclosed = Array.from({ length: 5000 }, (_, number) => `<b id=${number}>`).join('');
  let sent;
  const wasSent = new Promise((resolve) => {
    sent = resolve;
  });
  site.serve({
    '/': '<a href=/deep>Deep</a><img src=/files/a.png>',
    // HTML opens every unclosed `b` again in each paragraph: 100 million elements, for which no parser has the memory.
    '/deep': (response) => answer(`<p>${unclosed}${'<p>x'.repeat(20_000)}`, 'text/html')(response.on('finish', sent)),
  });
  const { id } = await server.workspace.api.ok('POST', scans, { body: { url: site.url } });
  await wasSent;
  for (let round = 0; round < 100; round++) expect(await (await fetch(file.url)).text()).toBe('still here');
  expect((await read(id)).status).toBe('running');
  await server.advance(31 * second);
  const result = await read(id);
  expect([result.status, result.mediaFound, Object.keys(reasonsOf(result))]).toEqual(['complete', 1, ['/deep']]);
});

test('a node that has lost a scan to another writes no more of it', async () => {
  const home = '<a href=/next>Next</a>';
  const page = answer('<img src=/files/a.png>', 'text/html');
  const asked = new Promise((resolve) => site.serve({ '/': home, '/next': resolve }));
  const { id } = await server.workspace.api.ok('POST', scans, { body: { url: site.url } });
  const response = await asked;
  await server.sql(`update jobs set lease = 'another' where status = 'running' and type = 'site-imports.scan'`);
  site.serve({ '/': home, '/next': page });
  page(response);
  await server.settle();
  expect(await read(id)).toMatchObject({ status: 'running', pagesScanned: 1, media: [] });

  await server.advance(21 * second);
  expect(await read(id)).toMatchObject({ status: 'complete', pagesScanned: 2, media: [{ broken: false }] });
});

test('an endless site is read up to maxPages, four requests at a time, and a busy one is asked again', async () => {
  let refusals = 1;
  const page = (number) =>
    `<img src=/files/${number}.png>${[1, 2, 3, 4, 5, 6].map((n) => `<a href=/p${number}${n}>`).join('')}`;
  const slowly = (path) => (response) => {
    if (path === '/p1' && refusals-- > 0) response.writeHead(429, { 'Retry-After': '0' }).end();
    else setTimeout(answer(page(path.slice(2)), 'text/html'), 20, response);
  };
  site.serve(new Proxy({}, { get: (_routes, path) => (/^\/(p\d+)?$/.test(path) ? slowly(path) : undefined) }));
  expect(await scan(10)).toMatchObject({ pagesScanned: 10, mediaFound: 10, skipped: [] });
  expect(site.requests.filter((line) => line.startsWith('GET /p'))).toHaveLength(10);
  expect(site.mostAtOnce).toBeLessThanOrEqual(4);
});

test('a scan that can read nothing fails with the cause, and bad requests are refused', async () => {
  const { api } = server.workspace;
  site.serve({
    '/': 'Hello',
    '/robots.txt': 'User-agent: *\nAllow: /\n\nUser-agent: holdfast\nDisallow: /',
    '/cut': (response) => response.destroy(),
  });
  const failed = await scan();
  expect(failed).toMatchObject({ status: 'failed', error: 'robots.txt does not allow Holdfast to read it' });
  const bucketId = await server.workspace.addBucket();
  expect((await api.post(`${scans}/${failed.id}/import`, { body: { bucketId } })).status).toBe(409);

  const statusFor = async (body) => (await api.post(scans, { body })).status;
  for (const url of [
    '',
    'not a site',
    `ftp://${site.host}`,
    `http://me:pw@${site.host}`,
    `${site.url}/cut`,
    `${site.url}/${'a'.repeat(2048)}`,
  ]) {
    expect([url, await statusFor({ url })]).toEqual([url, 422]);
  }
  // Without a scheme it is HTTPS, which this site does not speak.
  expect((await api.post(scans, { body: { url: site.host } })).body.message).toBe(
    'The site cannot be scanned. The server does not speak HTTPS there. Give the address with http:// in front',
  );
  for (const maxPages of [0, 201, 1.5]) expect(await statusFor({ url: site.url, maxPages })).toBe(400);

  const viewer = await server.workspace.addMember('viewer');
  const stranger = await server.addWorkspace();
  expect((await viewer.ok('GET', scans))[0].id).toBe(failed.id);
  expect((await viewer.post(scans, { body: { url: site.url } })).status).toBe(403);
  expect(await stranger.api.ok('GET', scans)).toEqual([]);
  for (const path of ['', '/map']) expect((await stranger.api.get(`${scans}/${failed.id}${path}`)).status).toBe(403);
  expect((await stranger.api.post(`${scans}/${failed.id}/cancel`)).status).toBe(403);
  expect((await api.get(`${scans}/${bucketId}`)).status).toBe(404);
});

test('scans reserve pages, give back those that they do not read, and are counted by the day', async () => {
  const { owner } = await server.addWorkspace({ plan: 'hobby' });
  const start = (maxPages) => owner.post(scans, { body: { url: site.url, maxPages } });
  site.serve({ '/': '<a href=/wait>Wait</a>', '/wait': hang });
  const answers = await atOnce(4, () => start(50));
  expect(tally(answers)).toEqual({ 202: 2, feature_limit_reached: 2 });
  expect(await start(1)).toMatchObject(
    refusal(409, 'feature_limit_reached', { resource: 'scan_pages', reserved: 100, limit: 100 }),
  );

  await expect.poll(() => site.requests).toContain('GET /wait');
  const open = await owner.ok('GET', scans);
  for (const { id } of open.toSorted((a, b) => a.status.localeCompare(b.status))) {
    expect((await owner.ok('POST', `${scans}/${id}/cancel`)).status).toBe('cancelled');
    expect((await owner.post(`${scans}/${id}/cancel`)).status).toBe(409);
  }
  await server.settle();
  expect((await owner.ok('GET', scans)).map(({ status }) => status)).toEqual(['cancelled', 'cancelled']);
  expect((await owner.ok('GET', '/api/workspaces/current/usage')).scanPages).toMatchObject({ used: 1, reserved: 0 });

  site.serve({ '/': 'Hello', '/robots.txt': hang });
  expect(tally(await atOnce(20, () => start(1)))).toEqual({ 202: 18, site_scan_limit: 2 });
  expect(Number((await start(1)).headers.get('retry-after'))).toBeGreaterThan(23 * 3600);
  for (const { id } of await owner.ok('GET', scans)) await owner.post(`${scans}/${id}/cancel`);
  site.serve({ '/': 'Hello' });
  await server.advance(day);
  expect((await start(99)).status).toBe(202);
});
