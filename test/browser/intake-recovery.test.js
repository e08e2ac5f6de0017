// What an outsider has sent is neither lost nor doubled, whatever the reviewer, the browser or the network does.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { useBrowser } from '../support/browser.js';
import { expectAccessible, openPage, phone, press } from '../support/dashboard.js';
import { describeWith, MiB, picture, useServer } from '../support/index.js';
import { intakeWorkspace, textAt } from '../support/intake.js';

describeWith(['chromium'], 'files from outsiders, when things go wrong', () => {
  const server = useServer();
  const chromium = useBrowser();
  let space;
  let origin;
  const site = createServer(({ url }, response) => {
    const tag = `<script src="${server.baseUrl}/widget.js" data-widget="${url.slice(1)}"></script>`;
    response.writeHead(200, { 'Content-Type': 'text/html' }).end(`<!doctype html><body>${tag}`);
  });
  beforeAll(async () => {
    await once(site.listen(0, '127.0.0.1'), 'listening');
    origin = `http://127.0.0.1:${site.address().port}`;
  });
  afterAll(() => site.close().closeAllConnections());
  beforeEach(async () => {
    space = await intakeWorkspace(server);
  });

  const errors = /net::ERR_FAILED/;
  const asMember = (path, options) => openPage(chromium.browser, server, path, { as: space.owner, ...options });
  const asOutsider = (path, options) =>
    openPage(chromium.browser, server, path, { viewport: phone, errors, ...options });
  const choose = (scope, name, content = name) =>
    scope.locator('input[type=file]').setInputFiles({ name, mimeType: 'text/plain', buffer: Buffer.from(content) });
  const field = (page, name) => page.getByRole('group', { name });
  const isDisabled = (page, name) => page.getByRole('button', { name, exact: true }).isDisabled();
  const waiting = async () => (await space.inbox()).items.map(({ filename }) => filename).sort();
  const submissions = () => space.api.ok('GET', '/api/request-forms/submissions');
  const returnToTab = (page) => page.evaluate(() => dispatchEvent(new Event('visibilitychange')));
  const warnsOfLeaving = (page) => page.evaluate(() => !dispatchEvent(new Event('beforeunload', { cancelable: true })));

  /** The server carries the request out, and the page hears nothing. */
  const loseAnswer = (page, url) => page.route(url, (route) => route.fetch().then(() => route.abort()), { times: 1 });

  test('a widget refuses what its bucket would, and Review offers another bucket for what came before', async () => {
    const spare = await space.addBucket({ name: 'Spare' });
    const widget = await space.addWidget({ allowedOrigins: [origin] });
    const visitor = await asOutsider(`${origin}/${widget.publicKey}`, { refusals: [413, 415] });
    await visitor.getByRole('button').waitFor();
    await choose(visitor, 'early.txt');
    await visitor.getByText('Received.').waitFor();
    const settings = { allowed_extensions: ['pdf'], max_upload_mb: 1 };
    await space.owner.ok('POST', `/api/assets/${space.bucket}/settings`, { body: settings });
    await choose(visitor, 'late.txt');
    await choose(visitor, 'large.pdf', Buffer.alloc(MiB + 1));
    await expect
      .poll(async () => (await visitor.locator('li p').allTextContents()).slice(1))
      .toEqual(['Only .pdf files are accepted.', 'Files of up to 1 MiB are accepted, and this one is larger.']);

    const member = await asMember('/review');
    await member.getByText('Only .pdf files are accepted').waitFor();
    expect(await isDisabled(member, 'Approve')).toBe(true);
    await expectAccessible(member);
    await member.getByLabel('Bucket').selectOption(spare);
    await press(member, 'Approve');
    await member.getByText('Nothing to review').waitFor();
    expect(await textAt(space.linkTo(await space.assetAt('widget-submissions/early.txt', spare)))).toBe('early.txt');
  });

  test('an upload whose bucket is deleted under the reviewer returns to review', async () => {
    const doomed = await space.addBucket({ name: 'Doomed' });
    await (await space.addWidget({ destinationBucketId: doomed })).send('precious');
    const member = await asMember('/review', { refusals: [409] });
    await member.getByText('precious').waitFor();
    await space.api.ok('DELETE', `/api/assets/${doomed}`);
    await press(member, 'Approve');
    await press(member, 'Return to review');
    await member.getByText('Its bucket has been deleted').waitFor();
    await member.getByLabel('Bucket').selectOption(space.bucket);
    await press(member, 'Approve');
    await member.getByText('Nothing to review').waitFor();
    expect(await textAt(space.linkTo(await space.assetAt('widget-submissions/a.txt')))).toBe('precious');
  });

  test('rejecting spares a file that arrived since, and Review changes its file only when asked', async () => {
    await (await space.addWidget()).send('from someone else', { filename: 'other.txt' });
    const request = await space.addRequest();
    await request.send('second draft', 'v2.txt');
    const member = await asMember('/review', { refusals: [409] });
    const shown = () => member.getByRole('article').getAttribute('aria-label');
    await member.getByText('second draft').waitFor();
    await press(member, 'Reject');
    await request.send('{"sixth draft": true}', 'v6.json');
    const answer = member.waitForResponse('**/reject');
    await press(member, 'Reject and delete');
    await answer;
    expect(await waiting()).toEqual(['other.txt', 'v6.json']);
    await press(member, 'Cancel');
    await member.getByText('The sender has replaced this file').waitFor();
    expect([await shown(), await isDisabled(member, 'Approve')]).toEqual(['v2.txt', true]);
    await press(member, 'Show v6.json');
    await member.getByText('sixth draft').waitFor();
    await member.getByRole('button', { name: 'Approve for later' }).dispatchEvent('click', { detail: 2 });
    expect(await member.getByRole('dialog').count()).toBe(0);
    await member.getByText('This is another kind of file').waitFor();

    await space.api.ok('POST', `${request.path}/approve`);
    await returnToTab(member);
    await member.getByText('This file no longer awaits review').waitFor();
    expect([await shown(), await isDisabled(member, 'Reject')]).toEqual(['v6.json', true]);
    await press(member, 'Continue');
    await member.getByText('from someone else').waitFor();
  });

  test('a form goes on after a reload, and Review says that it is unfinished until then', async () => {
    const form = await space.addForm([{}, {}, {}]);
    const page = await asOutsider(form.publicPath);
    await page.getByLabel('Your name').fill('Ana');
    for (const number of [1, 2, 3]) await choose(field(page, `File ${number}`), `${number}.txt`);
    let isStalled = false;
    await page.route('**/uploads', async (route) => {
      isStalled = route.request().postDataJSON().filename === '2.txt';
      if (!isStalled) await route.continue();
    });
    await press(page, 'Send files');
    await expect.poll(() => isStalled).toBe(true);
    expect.soft(await warnsOfLeaving(page)).toBe(true);
    page.on('dialog', (dialog) => dialog.accept());
    await page.reload();
    await page.unrouteAll();
    await expect.poll(() => page.getByLabel('Your name').inputValue()).toBe('Ana');
    await field(page, 'File 1').getByText('1.txt').waitFor();
    await expectAccessible(page);
    const member = await asMember('/review');
    await member.getByText('has not finished this submission').waitFor();

    for (const number of [2, 3]) await choose(field(page, `File ${number}`), `${number}.txt`);
    await press(page, 'Send files');
    await page.getByText('Your files were received').waitFor();
    expect(await warnsOfLeaving(page)).toBe(false);
    expect([(await submissions()).length, await waiting()]).toEqual([1, ['1.txt', '2.txt', '3.txt']]);
    await returnToTab(member);
    await member.getByText('has not finished this submission').waitFor({ state: 'detached' });
    await page.reload();
    await press(page, 'Send another response');
    expect(await page.getByLabel('Your name').inputValue()).toBe('');
  });

  test('a form sends nothing while the content of one file is of a refused type', async () => {
    const form = await space.addForm([{}, { acceptedTypes: ['.pdf'] }]);
    const page = await asOutsider(form.publicPath, { refusals: [415] });
    const choosePdf = (buffer) =>
      field(page, 'File 2')
        .locator('input[type=file]')
        .setInputFiles({ name: 'scan.pdf', mimeType: 'application/pdf', buffer });
    await choose(field(page, 'File 1'), '1.txt');
    await choosePdf(await picture());
    await press(page, 'Send files');
    const refusal = await field(page, 'File 2').getByRole('alert').textContent();
    expect([await submissions(), await waiting()]).toEqual([[], []]);
    expect(refusal).toContain('PNG');

    await press(page, 'Remove scan.pdf');
    await choosePdf(Buffer.from('%PDF-1.7'));
    await press(page, 'Send files');
    await page.getByText('Your files were received').waitFor();
  });

  test('a form finds out what arrived when its answers are lost', async () => {
    const page = await asOutsider((await space.addForm([{}, {}])).publicPath);
    for (const number of [1, 2]) await choose(field(page, `File ${number}`), `${number}.txt`);
    await loseAnswer(page, '**/uploads/complete');
    await loseAnswer(page, '**/submissions/*/complete');
    await press(page, 'Send files');
    await expect.poll(submissions).toMatchObject([{ status: 'submitted' }]);
    await page.getByText('Your files were received').waitFor();
    expect(await waiting()).toEqual(['1.txt', '2.txt']);
  });

  test('a widget finds out what arrived when its answer is lost', async () => {
    const { publicKey } = await space.addWidget({ allowedOrigins: [origin] });
    const page = await asOutsider(`${origin}/${publicKey}`);
    await page.getByRole('button').waitFor();
    await loseAnswer(page, '**/complete');
    await choose(page, 'a.txt');
    expect(await page.locator('li p').textContent()).toBe('Received. It will be reviewed.');

    // The line stays down, and the visitor tries the same file once it is back.
    await loseAnswer(page, '**/complete');
    await page.route('**/session', (route) => route.abort());
    const dataTransfer = await page.evaluateHandle(() => {
      const transfer = new DataTransfer();
      transfer.items.add(new File(['b'], 'b.txt'));
      return transfer;
    });
    await page.locator('.box').dispatchEvent('drop', { dataTransfer });
    await page.getByText('it will not be sent twice').waitFor();
    await page.unrouteAll();
    await page.locator('.box').dispatchEvent('drop', { dataTransfer });
    expect(await page.locator('li p').nth(2).textContent()).toBe('Received. It will be reviewed.');
    expect(await waiting()).toEqual(['a.txt', 'b.txt']);
  });

  test('a widget remembers, after a reload, a file whose answer never came', async () => {
    const { publicKey } = await space.addWidget({ allowedOrigins: [origin] });
    const page = await asOutsider(`${origin}/${publicKey}`);
    async function drop() {
      await page.getByRole('button').waitFor();
      const dataTransfer = await page.evaluateHandle(() => {
        const transfer = new DataTransfer();
        transfer.items.add(new File(['a'], 'a.txt', { lastModified: 1 }));
        return transfer;
      });
      await page.locator('.box').dispatchEvent('drop', { dataTransfer });
    }
    await page.route('**/complete', (route) => route.fetch(), { times: 1 });
    await drop();
    await expect.poll(waiting).toEqual(['a.txt']);
    await page.reload();
    await drop();
    await page.getByText('Received.').waitFor();
    expect(await waiting()).toEqual(['a.txt']);
    expect(await page.evaluate(() => localStorage.length)).toBe(0);
  });

  test('the replacement page finds out what arrived when its answer is lost', async () => {
    const page = await asOutsider((await space.addRequest()).sharePath);
    await loseAnswer(page, '**/submit');
    await choose(page, 'new.txt');
    await press(page, 'Send for review');
    await page.getByText('new.txt was received').waitFor();
    expect(await page.getByRole('alert').allTextContents()).toEqual([]);
    await page.getByText('Choose a file, or drop it here').waitFor();
  });
});
