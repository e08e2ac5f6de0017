import { buffer } from 'node:stream/consumers';
import { beforeEach, expect, test } from 'vitest';
import { useBrowser } from '../support/browser.js';
import { unzip } from '../support/collections.js';
import { choose, expectAccessible, openPage, phone, press } from '../support/dashboard.js';
import { describeWith, password, picture, useServer } from '../support/index.js';
import { addShare } from '../support/shares.js';

describeWith(['chromium'], 'shares and tags in a browser', () => {
  const server = useServer();
  const chromium = useBrowser();
  let space;
  let bucket;
  beforeEach(async () => {
    space = await server.addWorkspace({ name: 'Heron Studio' });
    bucket = await space.addBucket({ name: 'Clients', isPrivate: true });
  });

  const asOwner = (path) => openPage(chromium.browser, server, path, { as: space.owner });
  const asVisitor = (url) => openPage(chromium.browser, server, url, { viewport: phone, refusals: [401, 410] });
  const see = (page, text) => page.getByText(text).first().waitFor();
  const namesIn = async ({ bytes }) => (await unzip(bytes)).map(([name]) => name);

  async function download(page, click) {
    const [saved] = await Promise.all([page.waitForEvent('download'), click()]);
    return { name: saved.suggestedFilename(), bytes: await buffer(await saved.createReadStream()) };
  }

  test('an owner sends a folder with a password, a visitor on a phone fetches it, and the owner revokes it', async () => {
    const photo = await space.put(bucket, 'Acme/cover.png', await picture({ width: 640, height: 480 }));
    await space.api.ok('PATCH', `/api/assets/object/${photo.assetId}`, { body: { alt: 'The cover' } });
    await space.put(bucket, 'Acme/notes/<b>terms.txt', 'The terms');
    const owner = await asOwner(`/buckets/${bucket}`);
    await choose(owner, 'Actions for Acme', 'Send');
    await owner.getByLabel('Password (optional)').fill(password);
    await expectAccessible(owner);
    await press(owner, 'Create share');
    const url = await owner.getByRole('textbox', { name: 'share link' }).inputValue();

    const visitor = await asVisitor(url);
    await visitor.getByLabel('Password').fill('a wrong one');
    await press(visitor, 'Open');
    await see(visitor, 'The password is wrong');
    await visitor.getByLabel('Password').fill(password);
    await press(visitor, 'Open');
    const thumbnail = visitor.getByAltText('The cover');
    await expect.poll(() => thumbnail.evaluate((image) => image.naturalWidth), { timeout: 20_000 }).toBe(480);
    expect(await visitor.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(phone.width);
    await expectAccessible(visitor);
    await press(visitor, 'notes');
    await visitor.reload();
    const one = await download(visitor, () => press(visitor, 'Download <b>terms.txt'));
    const all = await download(visitor, () => press(visitor, 'Download all'));
    expect([String(one.bytes), all.name, await namesIn(all)]).toEqual([
      'The terms',
      'Acme.zip',
      ['cover.png', 'notes/_b_terms.txt'],
    ]);

    await owner.goto('/shares');
    await see(owner, 'Password');
    await owner.getByRole('link', { name: 'Acme' }).click();
    for (const text of ['Downloaded all', 'Downloaded notes/<b>terms.txt', 'Tried a wrong password'])
      await see(owner, text);
    await expectAccessible(owner);
    await press(owner, 'Revoke');
    await press(owner, 'Revoke share');
    await see(owner, 'Revoked');
    await press(visitor, 'Download all');
    await see(visitor, 'This link has been withdrawn');
  });

  test('the last download can be repeated after a reload, and a double click spends one', async () => {
    const { assetId } = await space.put(bucket, 'offer.txt', 'The offer');
    const share = await addShare(space, { assetId, maxDownloads: 2 });
    const visitor = await asVisitor(share.url);
    await see(visitor, '2 downloads left');
    await download(visitor, () => visitor.getByRole('button', { name: 'Download', exact: true }).dblclick());
    await see(visitor, '1 download left');
    expect(await share.text()).toBe('The offer');
    await visitor.reload();
    await see(visitor, 'This link has no downloads left');
    expect(String((await download(visitor, () => press(visitor, 'offer.txt'))).bytes)).toBe('The offer');
  });

  test('files are described, found by a filter, tagged together, zipped, and moved to another bucket', async () => {
    const { assetId } = await space.put(bucket, 'kettle.png', await picture());
    await space.put(bucket, 'cups/cup.png', await picture());
    await space.put(bucket, 'notes.txt', 'notes');
    const shop = await space.addBucket({ name: 'Shop' });
    const page = await asOwner(`/files/${assetId}`);
    await press(page, 'Describe');
    await page.getByLabel('Alt text').fill('A red kettle');
    await page.getByLabel('Tags', { exact: true }).pressSequentially('red,kitchen');
    await press(page, 'Add a field');
    await page.getByLabel('Name of the field').fill('sku');
    await page.getByLabel('Value of the field').fill('K-204');
    await press(page, 'Save');
    await page.getByRole('link', { name: 'kitchen' }).click();
    await see(page, 'Select all 1 shown');

    await press(page, 'Remove kitchen');
    await page.getByLabel('Type').selectOption('Pictures');
    await press(page, 'Find');
    await page.getByLabel('Select all 2 shown').check();
    await choose(page, 'Actions for 2', 'Tag');
    await page.getByLabel('Add these tags').fill('sale');
    await press(page, 'Save tags');
    await see(page, 'Changed the tags of 2 files');
    await expectAccessible(page);
    expect(await namesIn(await download(page, () => choose(page, 'Actions for 2', 'Download as ZIP')))).toEqual([
      'cup.png',
      'kettle.png',
    ]);

    await choose(page, 'Actions for 2', 'Move');
    await page.getByRole('dialog').getByLabel('Bucket').selectOption('Shop');
    await press(page, 'Move here');
    await see(page, 'Moved 2 items');
    const { items } = await space.api.ok('GET', `/api/assets/${shop}/objects`);
    expect(items).toMatchObject([
      { name: 'cup.png', tags: ['sale'], visibility: 'private' },
      { name: 'kettle.png', alt: 'A red kettle', tags: ['red', 'kitchen', 'sale'], fields: { sku: 'K-204' } },
    ]);
  });
});
