import { beforeEach, expect, onTestFinished, test } from 'vitest';
import { useBrowser } from '../support/browser.js';
import { choose, expectAccessible, expectTouchable, openPage, phone, press } from '../support/dashboard.js';
import { day, describeWith, picture, useServer } from '../support/index.js';
import { ahead, intakeWorkspace } from '../support/intake.js';
import { watchPage } from '../support/page-watch.js';
import { usePlansFile } from '../support/plans-file.js';

const MiB = 1024 ** 2;
const plans = usePlansFile({ pro: { storageBytes: MiB } });

describeWith(['chromium'], 'errors, the keyboard and fingers', () => {
  const server = useServer({ env: { HOLDFAST_PLANS_FILE: plans } });
  const chromium = useBrowser();
  let space;
  beforeEach(async () => {
    space = await intakeWorkspace(server, { plan: 'pro' });
  });

  const open = (path, options) => openPage(chromium.browser, server, path, { as: space.owner, ...options });
  const focused = (locator) => locator.and(locator.page().locator(':focus')).waitFor();
  const noteOf = (control) =>
    control.evaluate((element) => document.getElementById(element.getAttribute('aria-describedby'))?.textContent);

  test('the watch on every page reports lost focus and raw words', async () => {
    const context = await chromium.browser.newContext();
    onTestFinished(() => context.close());
    const problems = [];
    const lastLook = await watchPage(context, server, (problem) => problems.push(problem));
    const page = await context.newPage();
    await page.goto(`${server.baseUrl}/api/nothing`);
    const raw = ['rollbackAt must be later', 'It failed: folder_busy.', 'ECONNRESET', 'Wait 3589 seconds'];
    await page.evaluate((texts) => {
      const lines = texts.map((text) => `<p>${text}</p>`).join('');
      document.body.innerHTML = `${lines}<code>maxBytes</code> maxBytes.txt <button>Go</button>`;
      document.querySelector('button').focus();
      document.querySelector('button').remove();
    }, raw);
    await lastLook();
    expect(problems).toEqual([
      ...raw.map((text) => `Raw words on /api/nothing: ${text}`),
      'Focus lost on /api/nothing from <button>Go</button>',
    ]);
  });

  test('a refusal stands beside its field, under its label, until the field is changed', async () => {
    const { assetId } = await space.put(space.bucket, 'a.txt', 'one');
    await space.put(space.bucket, 'a.txt', 'two');
    const page = await open(`/files/${assetId}/schedule`, { refusals: [422] });
    const inDays = (days) => new Date(server.now() + days * day).toISOString().slice(0, 16);
    await press(page, 'Schedule a revision');
    await page.getByLabel('Publish at').fill(inDays(3));
    const rollback = page.getByLabel('Roll back at');
    await rollback.fill(inDays(2));
    await press(page.getByRole('dialog'), 'Schedule');
    await focused(rollback);
    await expect.poll(() => noteOf(rollback)).toBe('“Roll back at” must be after “Publish at”.');
    await expectAccessible(page);
    await rollback.fill(inDays(4));
    expect(await page.getByRole('alert').count()).toBe(0);
  });

  test('in a list of like fields, the refusal finds the right one', async () => {
    const form = await space.addForm([{}, {}]);
    const page = await open(`/requests/forms/${form.id}`, { refusals: [400] });
    const size = page.getByRole('group', { name: 'File 2' }).getByLabel('Largest file');
    await size.fill('0');
    await press(page, 'Save');
    await expect.poll(() => noteOf(size)).toBe('“Largest file” must be more than 0.');
    expect(await page.getByRole('alert').count()).toBe(1);
  });

  test('a full workspace is explained to a member in MiB, and to a visitor without figures', async () => {
    const request = await space.addRequest();
    const file = { name: 'big.txt', mimeType: 'text/plain', buffer: Buffer.alloc(2 * MiB, 'a') };
    const member = await open(`/files/${request.assetId}`, { refusals: [413] });
    await member.locator('input[type=file]').first().setInputFiles(file);
    await member.getByText('There is no room for another 2 MiB in the workspace’s 1 MiB').waitFor();

    const visitor = await open(request.sharePath, { as: undefined, refusals: [413] });
    await visitor.locator('input[type=file]').setInputFiles(file);
    await press(visitor, 'Send for review');
    await visitor.getByText('There is no room for this file at present').waitFor();
  });

  test('the focus returns to the menu that opened a dialog, and stays in its row when the menu goes', async () => {
    for (const name of ['One', 'Two', 'Three']) await space.addForm([{}], { name });
    const page = await open('/requests?tab=forms');
    const rows = page.locator('tbody tr');
    const menu = rows.nth(1).getByRole('button', { name: /^Actions for/ });
    const name = await menu.getAttribute('aria-label');
    await choose(page, name, 'Revoke');
    await focused(page.getByRole('dialog').getByRole('button', { name: 'Cancel' }));
    await page.keyboard.press('Escape');
    await focused(menu);

    await choose(page, name, 'Revoke');
    await page.getByRole('dialog').locator('[type=submit]').click();
    await rows
      .filter({ hasText: name.replace('Actions for ', '') })
      .locator('td:focus')
      .waitFor();
  });

  test('the focus moves to the next row when its own is removed', async () => {
    const { assetId } = await space.put(space.bucket, 'a.txt', 'one');
    await space.put(space.bucket, 'a.txt', 'two');
    for (const days of [1, 2, 3]) {
      const body = { version: 1, publishAt: ahead(server, days * day) };
      await space.api.ok('POST', `/api/assets/${assetId}/scheduled-revisions`, { body });
    }
    const page = await open(`/files/${assetId}/schedule`);
    const buttons = page.getByRole('table').getByRole('button', { name: 'Cancel' });
    await buttons.nth(1).press('Enter');
    await press(page, 'Cancel schedule');
    await expect.poll(() => buttons.count()).toBe(2);
    await focused(buttons.nth(1));
  });

  test('a busy button keeps the focus and takes no second press; a disabled one leaves it close by', async () => {
    const form = await space.addForm([{}, {}]);
    const page = await open(`/requests/forms/${form.id}`);
    await page.getByRole('group', { name: 'File 2' }).getByRole('button', { name: 'Move up' }).press('Enter');
    await page.getByRole('group', { name: 'File 1' }).locator(':focus').waitFor();

    const saves = [];
    await page.route(`**${form.path}`, (route) => saves.push(route));
    const save = page.getByRole('button', { name: 'Save' });
    await save.press('Enter');
    await expect.poll(() => saves.length).toBe(1);
    await focused(save);
    await page.keyboard.press('Enter');
    await saves[0].continue();
    await focused(page.locator('main'));
    expect(saves).toHaveLength(1);
  });

  test('on a phone every control takes 44 pixels', async () => {
    const { assetId } = await space.put(space.bucket, 'logo.png', await picture());
    const form = await space.addForm();
    await (await space.addRequest()).send('new');
    const page = await open('/', { viewport: phone, hasTouch: true, isMobile: true });
    const screens = {
      [`/buckets/${space.bucket}`]: 'logo.png',
      [`/files/${assetId}`]: 'Permanent link',
      [`/requests/forms/${form.id}`]: 'Files to ask for',
      '/review': 'Proposed',
      '/settings/members': 'Invitations',
      [form.publicPath]: 'Press kit',
    };
    for (const [path, text] of Object.entries(screens)) {
      await page.goto(path);
      await page.locator('main').getByText(text).first().waitFor();
      await expectTouchable(page);
    }
  });
});
