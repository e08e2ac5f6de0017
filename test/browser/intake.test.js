import { beforeEach, expect, test } from 'vitest';
import { useBrowser } from '../support/browser.js';
import { expectAccessible, openPage, phone } from '../support/dashboard.js';
import { bytesOf, day, describeWith, picture, useServer } from '../support/index.js';
import { intakeWorkspace, statusAt, textAt } from '../support/intake.js';

describeWith(['chromium'], 'requests, forms and schedules in a browser', () => {
  const server = useServer();
  const chromium = useBrowser();
  let space;
  beforeEach(async () => {
    space = await intakeWorkspace(server, { name: 'Corner Café' });
  });

  const asMember = (path, options) => openPage(chromium.browser, server, path, { as: space.owner, ...options });
  const asOutsider = (path, options) => openPage(chromium.browser, server, path, { viewport: phone, ...options });
  const press = (scope, name) => scope.getByRole('button', { name, exact: true }).click();
  const choose = (scope, name, content, mimeType = 'text/plain') =>
    scope.locator('input[type=file]').setInputFiles({ name, mimeType, buffer: Buffer.from(content) });
  const sharedLink = (page) => page.getByRole('textbox', { name: 'link', exact: true }).inputValue();
  /** As a `datetime-local` field in Tokyo takes it. */
  const inTokyo = (instant) => new Date(instant + 9 * 3_600_000).toISOString().slice(0, 16);

  async function expectFitsPhone(page) {
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(phone.width);
    await expectAccessible(page);
  }

  test('a member asks for a new version, an outsider sends it from a phone, and the member compares and approves', async () => {
    const before = await picture({ width: 120 });
    const after = await picture({ width: 200, colour: '#2050c0' });
    const file = await space.put(space.bucket, 'logo.png', before);
    const member = await asMember(`/files/${file.assetId}/requests`);
    await press(member, 'Request a new version');
    await member.getByLabel('Recipient').fill('Ana');
    await press(member, 'Create link');

    const outsider = await asOutsider(await sharedLink(member));
    await outsider.getByText('Corner Café asks Ana').waitFor();
    await choose(outsider, 'empty.png', '');
    await outsider.getByText('This file is empty').waitFor();
    await choose(outsider, 'logo.pdf', 'text');
    await outsider.getByText('another kind of file than logo.png').waitFor();
    await press(outsider, 'Remove logo.pdf');
    await choose(outsider, 'logo-final.png', after, 'image/png');
    await press(outsider, 'Send for review');
    await outsider.getByText('logo-final.png was received').waitFor();
    await expectFitsPhone(outsider);

    await member.goto('/review');
    const widthOf = (side) =>
      member
        .getByRole('region', { name: side })
        .locator('img')
        .evaluate((image) => image.naturalWidth);
    await expect.poll(async () => [await widthOf('Current'), await widthOf('Proposed')]).toEqual([120, 200]);
    await expectAccessible(member);
    await press(member, 'Approve');
    await member.getByText('Nothing to review').waitFor();
    expect(await bytesOf(fetch(file.url))).toEqual(after);
    await outsider.reload();
    await outsider.getByRole('heading', { name: 'Your file was approved' }).waitFor();
  });

  test('a member builds a form, a respondent mends a refused file, and the member decides on each', async () => {
    const member = await asMember('/requests/forms/new');
    await member.getByLabel('Name', { exact: true }).fill('Press kit');
    const draft = (number) => member.getByRole('group', { name: `File ${number}` });
    await draft(1).getByLabel('Label').fill('Portrait');
    await draft(1).getByLabel('Accepted types').fill('image/*, .pdf');
    await draft(1).getByLabel('Bucket').selectOption(space.bucket);
    await press(member, 'Ask for another file');
    await draft(2).getByLabel('Label').fill('Biography');
    await press(draft(2), 'Move up');
    await expectAccessible(member);
    await press(member, 'Create form');

    const outsider = await asOutsider(await sharedLink(member), { refusals: [415] });
    const field = (name) => outsider.getByRole('group', { name });
    await outsider.getByLabel('Your name').fill('Ana');
    expect(await outsider.locator('legend').allTextContents()).toEqual(['Biography', 'Portrait']);
    await choose(field('Biography'), 'bio.txt', 'Born in Porto');
    await press(outsider, 'Send files');
    await outsider.getByText('Choose a file for Portrait').waitFor();
    await choose(field('Portrait'), 'me.txt', 'text');
    await field('Portrait').getByText('is not accepted').waitFor();
    await press(outsider, 'Send files');
    await outsider.getByText('Choose other files').waitFor();
    expect(await space.api.ok('GET', '/api/request-forms/submissions')).toEqual([]);
    await press(outsider, 'Remove me.txt');
    await choose(field('Portrait'), 'me.png', '<!doctype html><p>A saved page', 'image/png');
    await press(outsider, 'Send files');
    await field('Portrait').getByText('is not accepted').waitFor();
    await expectFitsPhone(outsider);
    await press(outsider, 'Remove me.png');
    await choose(field('Portrait'), 'me.png', await picture(), 'image/png');
    await press(outsider, 'Send files');
    await outsider.getByText('Your files were received').waitFor();

    await member.goto('/review');
    await press(member.getByRole('article', { name: 'me.png' }), 'Reject');
    await member.getByLabel('Note').fill('Too dark');
    await press(member, 'Reject and delete');
    await member.getByText('Born in Porto').waitFor();
    await press(member, 'Approve');
    await member.getByText('Nothing to review').waitFor();
    expect(await textAt(space.linkTo(await space.assetAt('requests/bio.txt')))).toBe('Born in Porto');
    await member.goto('/requests?tab=submissions');
    await member.getByText('Portrait · Too dark').waitFor();

    await member.getByRole('tab', { name: 'Forms' }).click();
    await press(member, 'Actions for Press kit');
    await member.getByRole('menuitem', { name: 'Edit' }).click();
    expect(await draft(1).getByLabel('Label').isDisabled()).toBe(true);
    await member.getByLabel('Name', { exact: true }).fill('Speaker kit');
    await press(member, 'Save');
    await member.getByRole('cell', { name: 'Speaker kit', exact: true }).waitFor();
  });

  test("approving for later takes the reviewer's own time zone, and the file's page shows and changes the schedule", async () => {
    const request = await space.addRequest();
    await request.send('sale');
    const member = await asMember('/review');
    const publishAt = Math.ceil(server.now() / day + 1) * day;
    await press(member, 'Approve for later');
    await member.getByLabel('Publish at').fill(inTokyo(publishAt));
    await press(member, 'Approve and schedule');
    await member.getByText('Nothing to review').waitFor();
    const schedules = () => space.api.ok('GET', `/api/assets/${request.assetId}/scheduled-revisions`);
    expect((await schedules()).map((job) => Date.parse(`${job.publishAt}Z`))).toEqual([publishAt]);
    expect(await statusAt(`${request.file.url}?v=2`)).toBe(404);

    await member.goto(`/files/${request.assetId}/schedule`);
    await press(member.getByRole('row', { name: /09:00/ }), 'Cancel');
    await press(member, 'Cancel schedule');
    await member.getByText('Nothing is scheduled').waitFor();
    await (await asOutsider(request.sharePath)).getByText('Your file was not published').waitFor();
    await member.getByRole('tab', { name: 'Requests' }).click();
    await member.getByText('Not published').waitFor();
    await member.getByRole('tab', { name: 'Schedule' }).click();
    await press(member, 'Schedule a revision');
    await member.getByLabel('Publish at').fill(inTokyo(publishAt));
    await member.getByLabel('Roll back at').fill(inTokyo(publishAt + day));
    await press(member.getByRole('dialog'), 'Schedule');
    await expect.poll(schedules).toMatchObject([{ version: 2, rollbackAt: expect.any(String) }]);

    await member.setViewportSize(phone);
    const cancel = await member.getByRole('table').getByRole('button', { name: 'Cancel' }).boundingBox();
    expect(cancel.x + cancel.width).toBeLessThan(phone.width - 16);
  });

  test('markup in names and notes stays text on both sides', async () => {
    const markup = '<img src=x onerror=alert(1)><a href="javascript:alert(1)">here</a>';
    const request = await space.addRequest({ recipientName: markup, note: markup });
    await request.send(markup, '<b onclick=alert(1)>.html');
    const form = await space.addForm([{ label: markup, description: markup }], { name: markup, instructions: markup });
    await (await form.start({ name: markup })).send(markup, { filename: 'page.html' });
    await (await space.addWidget({ name: markup })).send('text');
    const page = await asMember('/requests', { viewport: phone });
    const paths = ['/requests', '/requests?tab=submissions', '/widgets', '/review', request.sharePath, form.publicPath];
    for (const path of paths) {
      await page.goto(path);
      await page.getByText(markup).first().waitFor();
      expect(await page.locator('[onerror], [onclick], [href^="javascript:"]').count(), path).toBe(0);
      await expectFitsPhone(page);
    }
  });

  test('a link says so when it is unknown, closed or expired', async () => {
    const request = await space.addRequest({ expiresInDays: 1 });
    const revoked = await space.addRequest();
    const form = await space.addForm();
    const member = await asMember('/requests?tab=replacements');
    await member.getByRole('button', { name: 'More actions' }).first().click();
    await member.getByRole('menuitem', { name: 'Revoke' }).click();
    await press(member, 'Revoke');
    await member.getByText('Revoked').waitFor();

    const page = await asOutsider(form.publicPath, { refusals: [404, 410] });
    await choose(page, 'late.txt', 'late');
    await server.advance(day);
    await press(page, 'Send files');
    await page.getByRole('heading', { name: 'This link has expired' }).waitFor();
    for (const [path, name] of [
      [request.sharePath, 'This link has expired'],
      [revoked.sharePath, 'This request has been closed'],
      ['/replace/cut-short', 'This link does not work'],
      ['/request/', 'This link does not work'],
    ]) {
      await page.goto(path);
      await page.getByRole('heading', { name }).waitFor();
    }

    await member.clock.setFixedTime(server.now());
    await member.goto('/requests');
    await press(member, 'Extend Press kit');
    await press(member, 'Save');
    await member.getByText('Open', { exact: true }).waitFor();
    await page.goto(form.publicPath);
    await page.getByRole('heading', { name: 'Press kit' }).waitFor();
  });
});
