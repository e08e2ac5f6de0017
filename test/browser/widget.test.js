import { once } from 'node:events';
import { createServer } from 'node:http';
import { gzipSync } from 'node:zlib';
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test } from 'vitest';
import { useBrowser } from '../support/browser.js';
import { expectAccessible, openPage } from '../support/dashboard.js';
import { bytesOf, describeWith, KiB, picture, useServer } from '../support/index.js';
import { intakeWorkspace } from '../support/intake.js';

describeWith(['chromium'], 'the upload widget', () => {
  const server = useServer();
  const chromium = useBrowser();
  let space;
  let origin;
  let html;
  /** Another website, with a strict policy and styles that would wreck an unshielded widget. */
  const site = createServer((request, response) => {
    const policy = `default-src 'self'; script-src ${server.baseUrl}; connect-src ${server.baseUrl} ${server.deliveryUrl}`;
    if (request.url !== '/') response.writeHead(200, { 'Content-Type': 'text/css' }).end('button { display: none }');
    else
      response
        .writeHead(200, { 'Content-Type': 'text/html; charset=utf-8', 'Content-Security-Policy': policy })
        .end(html);
  });
  beforeAll(async () => {
    await once(site.listen(0, '127.0.0.1'), 'listening');
    origin = `http://127.0.0.1:${site.address().port}`;
  });
  afterAll(() => site.close().closeAllConnections());
  beforeEach(async () => {
    space = await intakeWorkspace(server);
  });

  const tagOf = ({ publicKey }, more = '') =>
    `<script src="${server.baseUrl}/widget.js" data-widget="${publicKey}" ${more}></script>`;

  async function visit({ head = '', body = '' }, options) {
    html = `<!doctype html><html lang="en"><title>Shop</title><link rel="stylesheet" href="/site.css">${head}<main>${body}</main>`;
    const page = await chromium.browser.newPage(options);
    onTestFinished(() => page.close());
    await page.addInitScript(() => {
      window.heard = [];
      for (const name of ['ready', 'start', 'progress', 'complete', 'error']) {
        addEventListener(`holdfast:${name}`, ({ detail }) =>
          window.heard.push({ name, ...detail, file: detail.file?.name }),
        );
      }
    });
    await page.goto(origin);
    return Object.assign(page, { heard: () => page.evaluate(() => window.heard) });
  }

  test('a member makes a widget, a visitor of another site uploads by keyboard, and the member approves', async () => {
    const member = await openPage(chromium.browser, server, '/widgets/new', { as: space.owner });
    await member.getByLabel('Name', { exact: true }).fill('Customer photos');
    await member.getByLabel('Sites that may use it').fill(origin);
    await member.getByLabel('Bucket').selectOption(space.bucket);
    await member.getByLabel('Button text').fill('<b>Share</b> a photo');
    await member
      .getByRole('region', { name: 'Preview' })
      .getByRole('button', { name: '<b>Share</b> a photo' })
      .waitFor();
    await member.getByRole('button', { name: 'Create widget' }).click();
    const snippet = await member.getByRole('region', { name: 'Snippet' }).locator('pre').textContent();
    await expectAccessible(member);

    const page = await visit({ body: snippet });
    await page.getByRole('button', { name: '<b>Share</b> a photo' }).waitFor();
    const chooser = page.waitForEvent('filechooser');
    await page.keyboard.press('Tab');
    await page.keyboard.press('Enter');
    const buffer = await picture();
    await (await chooser).setFiles({ name: 'cake.png', mimeType: 'image/png', buffer });
    await page.getByText('Received. It will be reviewed.').waitFor();
    const heard = await page.heard();
    expect([...new Set(heard.map(({ name }) => name))]).toEqual(['ready', 'start', 'progress', 'complete']);
    expect(heard.slice(-2)).toMatchObject([
      { loaded: buffer.length },
      { file: 'cake.png', status: 'awaiting_approval' },
    ]);
    await expectAccessible(page);

    await member.goto('/review');
    await member.getByRole('article').getByText(origin).waitFor();
    await member.getByRole('button', { name: 'Approve', exact: true }).click();
    await member.getByText('Nothing to review').waitFor();
    expect(await bytesOf(fetch(space.linkTo(await space.assetAt('widget-submissions/cake.png'))))).toEqual(buffer);
  });

  test('dropped files are each published or refused with the reason', async () => {
    const widget = await space.addWidget({
      allowedOrigins: [origin],
      acceptedTypes: ['.txt'],
      maxBytes: 10,
      theme: 'auto',
      approvalMode: 'auto',
      allowAutoPublish: true,
    });
    const page = await visit({ head: tagOf(widget, 'data-target="main"') }, { colorScheme: 'dark' });
    await page.locator('main').getByRole('button').waitFor();
    const dataTransfer = await page.evaluateHandle(() => {
      const transfer = new DataTransfer();
      const files = { 'big.txt': 'far too many bytes', 'empty.txt': '', 'a.exe': 'MZ', 'ok.txt': 'fine' };
      for (const [name, content] of Object.entries(files)) transfer.items.add(new File([content], name));
      return transfer;
    });
    await page.locator('.box').dispatchEvent('drop', { dataTransfer });
    await page.getByText('Uploaded.').waitFor();
    expect(await page.locator('li p').allTextContents()).toEqual([
      'This file has 18 bytes; the limit is 10 bytes.',
      'This file is empty.',
      'This type of file is not accepted. Accepted: .txt',
      'Uploaded.',
    ]);
    expect((await page.heard()).at(-1)).toMatchObject({ status: 'published', assetId: await space.assetAt('ok.txt') });
    expect(await page.locator('.box').evaluate((box) => getComputedStyle(box).colorScheme)).toBe('dark');
    await expectAccessible(page);
  });

  test('types are named in words, in the hint and in a refusal', async () => {
    const widget = await space.addWidget({
      allowedOrigins: [origin],
      acceptedTypes: ['image/jpeg', 'application/pdf'],
    });
    const page = await visit({ body: tagOf(widget) });
    await page.getByText('· JPEG, PDF ·').waitFor();
    await page.locator('input').setInputFiles({ name: 'a.jpg', mimeType: 'image/jpeg', buffer: await picture() });
    expect(await page.locator('li p').textContent()).toBe(
      'By its content this is a picture (PNG), which is not accepted. Accepted: JPEG, PDF',
    );
  });

  test('on a site that is not allowed it takes nothing, beside a widget that is', async () => {
    const foreign = await space.addWidget();
    const own = await space.addWidget({ allowedOrigins: [origin] });
    const page = await visit({ body: tagOf(foreign) + tagOf(own) });
    const [refused, working] = await page.locator('holdfast-upload').all();
    await refused.getByText('Uploads are not available on this page.').waitFor();
    await working.getByRole('button').waitFor();
    expect(await refused.getByRole('button').count()).toBe(0);
    expect(await page.heard()).toContainEqual(expect.objectContaining({ message: expect.stringContaining(origin) }));

    const body = JSON.stringify({ filename: 'a.txt', size: 3 });
    const attempt = ([url, body]) => fetch(url, { method: 'POST', body }).then(() => 'answered', String);
    expect(await page.evaluate(attempt, [`${server.baseUrl}${foreign.link}/initialize`, body])).toMatch(
      'Failed to fetch',
    );
    expect(await space.reserved()).toBe(0);
  });

  test('the script is small, compressed and cacheable', async () => {
    const url = `${server.baseUrl}/widget.js`;
    const response = await fetch(url);
    expect(response.headers.get('content-encoding')).toBe('gzip');
    expect(gzipSync(await bytesOf(response)).length).toBeLessThan(15 * KiB);
    expect((await fetch(url, { headers: { 'If-None-Match': response.headers.get('etag') } })).status).toBe(304);
  });
});
