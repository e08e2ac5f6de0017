import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { GetObjectCommand, PutObjectCommand } from '@aws-sdk/client-s3';
import { getSignedUrl } from '@aws-sdk/s3-request-presigner';
import { PDFDocument, rgb } from '@cantoo/pdf-lib';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { useBrowser } from '../support/browser.js';
import { describeWith, findProgram, useServer } from '../support/index.js';
import { ffmpeg, inspect, near, quadrants, red } from '../support/pictures.js';
import { connect, md5, newBucket } from '../support/s3.js';

describeWith(['chromium', 'ffmpeg', 'fc-match'], 'links in a browser', () => {
  const server = useServer();
  const chromium = useBrowser();
  let put;

  beforeAll(async () => {
    const bucket = await server.workspace.addBucket({ settings: { html_download_only: false } });
    put = async (name, bytes) => (await server.workspace.put(bucket, name, await bytes)).url;
  });

  async function open(url) {
    const page = await chromium.browser.newPage({ viewport: { width: 800, height: 600 } });
    onTestFinished(() => page.close());
    await page.goto(url);
    return page;
  }

  /** A page on an origin of its own. */
  async function serveSite(html) {
    const site = createServer((_, response) => response.writeHead(200, { 'Content-Type': 'text/html' }).end(html));
    onTestFinished(() => void site.close().closeAllConnections());
    await once(site.listen(0, '127.0.0.1'), 'listening');
    return `http://127.0.0.1:${site.address().port}`;
  }

  const middleOf = async (page) => (await inspect(await page.screenshot())).at(0.6, 0.4);

  test('another site uses a font, a stylesheet, a module and a picture', async () => {
    const fontFile = String(execFileSync(findProgram('fc-match'), ['-f', '%{file}', ':fontformat=TrueType']));
    const font = await put('a.ttf', readFile(fontFile));
    const html = `<link rel="stylesheet" href="${await put('a.css', `@font-face{font-family:Own;src:url(${font})}`)}">
      <script type="module" src="${await put('a.mjs', 'document.title = "ran"')}"></script>
      <img src="${await put('a.png', quadrants().png().toBuffer())}?w=60&fm=auto&fbclid=IwAR0">`;
    const site = await serveSite(html);

    const page = await open(site);
    expect(await page.evaluate(async () => (await document.fonts.load('12px Own')).map((face) => face.status))).toEqual(
      ['loaded'],
    );
    expect(await page.title()).toBe('ran');
    expect(await page.locator('img').evaluate((image) => image.naturalWidth)).toBe(60);
  });

  test('a PDF shows in a tab', async () => {
    const pdf = await PDFDocument.create();
    pdf.addPage([600, 800]).drawRectangle({ x: 0, y: 0, width: 600, height: 800, color: rgb(1, 0, 0) });
    const page = await open(`${await put('a.pdf', pdf.save())}?fbclid=IwAR0`);
    await expect.poll(() => middleOf(page)).toEqual(near(red));
  });

  test('an MP4 plays in a tab', async () => {
    const video = ffmpeg('-f lavfi -i color=red:s=64x64:d=2 -pix_fmt yuv420p -movflags empty_moov -f mp4');
    const player = (await open(await put('a.mp4', video))).locator('video');
    await player.evaluate((element) => element.play());
    await expect.poll(() => player.evaluate((element) => element.currentTime)).toBeGreaterThan(0);
    expect(await player.evaluate((element) => element.videoWidth)).toBe(64);
  });

  test('the showcase shows its picture', async () => {
    const tiff = quadrants(1600, 1200).extract({ left: 0, top: 0, width: 800, height: 600 }).tiff().toBuffer();
    const page = await open(`${await put('scan.tiff', tiff)}?showcase`);
    await expect.poll(() => middleOf(page)).toEqual(near(red));
  });

  test('an uploaded page shows, but its script does not run', async () => {
    const page = await open(await put('a.html', '<title>inert</title><script>document.title = "ran"</script>'));
    expect(await page.title()).toBe('inert');
  });

  test('a page at a presigned S3 URL shows, but runs no script', async () => {
    const { s3 } = await connect(server);
    const Bucket = await newBucket(s3);
    const Body = `<p>inert</p><script>document.querySelector('p').textContent = 'ran'</script>`;
    const page = await open('about:blank');
    await page.setContent(Body);
    expect(await page.textContent('p')).toBe('ran');

    await s3.putObject({ Bucket, Key: 'page.html', Body, ContentType: 'text/html' });
    await s3.putObject({ Bucket, Key: 'page.txt', Body, ContentType: 'text/plain' });
    const asPage = { ResponseContentType: 'text/html', ResponseContentDisposition: 'inline' };
    for (const input of [{ Key: 'page.html' }, { Key: 'page.txt', ...asPage }]) {
      await page.goto(await getSignedUrl(s3, new GetObjectCommand({ Bucket, ...input })));
      expect(await page.textContent('p')).toBe('inert');
    }
  });

  test('a page of another origin uploads to a presigned S3 URL, and reads the ETag', async () => {
    const { s3 } = await connect(server);
    const url = await getSignedUrl(s3, new PutObjectCommand({ Bucket: await newBucket(s3), Key: 'sent.json' }));
    const page = await open(await serveSite('<p>Elsewhere</p>'));
    const etag = await page.evaluate(async (url) => {
      const response = await fetch(url, { method: 'PUT', body: '{}', headers: { 'Content-Type': 'application/json' } });
      return response.headers.get('ETag');
    }, url);
    expect(etag).toBe(`"${md5('{}')}"`);
  });
});
