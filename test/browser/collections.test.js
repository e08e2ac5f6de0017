import { buffer } from 'node:stream/consumers';
import { beforeEach, expect, test } from 'vitest';
import { useBrowser } from '../support/browser.js';
import { collectingWorkspace, unzip } from '../support/collections.js';
import { choose, expectAccessible, openPage, phone, press } from '../support/dashboard.js';
import { describeWith, hour, password, picture, useServer } from '../support/index.js';
import { ahead } from '../support/intake.js';
import { pdfWith } from '../support/pdf.js';

describeWith(['chromium', 'pdftoppm'], 'collections in a browser', () => {
  const server = useServer({ env: { HOLDFAST_ENCRYPTION_KEY: 'ab'.repeat(32) } });
  const chromium = useBrowser();
  let space;
  beforeEach(async () => {
    space = await collectingWorkspace(server, { name: 'Corner Café' });
  });

  const asMember = (path, options) => openPage(chromium.browser, server, path, { as: space.owner, ...options });
  const asVisitor = (path, options) => openPage(chromium.browser, server, path, { viewport: phone, ...options });
  const widthOf = (image) => image.evaluate((element) => element.naturalWidth);
  const showTab = (page, name) => page.getByRole('tab', { name }).click();

  async function expectFitsPhone(page) {
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(phone.width);
    await expectAccessible(page);
  }

  async function download(page, button) {
    const [saved] = await Promise.all([page.waitForEvent('download'), press(page, button)]);
    return { name: saved.suggestedFilename(), bytes: await buffer(await saved.createReadStream()) };
  }

  async function enter(page, text) {
    await page.getByLabel('Password').fill(text);
    await press(page, 'Open');
  }

  test('a member gathers, orders, pins and shares files, and a visitor opens them on a phone', async () => {
    await space.put(space.bucket, 'logo.png', await picture({ width: 600, height: 400 }));
    await space.put(space.bucket, 'logo.png', await picture({ width: 700, height: 400, colour: '#2050c0' }));
    await space.owner.ok('POST', `/api/orgs/${space.id}/encryption`, { query: { enabled: true } });
    await space.put(space.bucket, 'notes.txt', 'Use the logo on white.');
    await space.put(space.bucket, 'shop.png', await picture({ width: 800, height: 600, colour: '#20a060' }));

    const member = await asMember(`/buckets/${space.bucket}`);
    await choose(member, 'Actions for shop.png', 'Add to a collection');
    await member.getByRole('dialog').getByLabel('Name').fill('Press kit');
    await press(member, 'Add');
    await member.getByText('Added 1 file to Press kit').waitFor();
    await member.getByRole('link', { name: 'Collections' }).click();
    await member.getByRole('link', { name: 'Press kit' }).click();
    await press(member, 'Add files');
    for (const name of ['notes.txt', 'logo.png']) await member.getByRole('checkbox', { name }).check();
    await press(member, 'Choose 2 files');
    await member.getByText('Added 2 files').waitFor();

    const [{ id }] = (await space.api.ok('GET', '/api/collections')).items;
    const savedOrder = async () => (await space.api.ok('GET', `/api/collections/${id}`)).items.map(({ name }) => name);
    const rows = member.getByRole('list', { name: 'Files of the collection' }).getByRole('listitem');
    await rows.nth(2).dragTo(rows.nth(0));
    await expect.poll(savedOrder).toEqual(['logo.png', 'shop.png', 'notes.txt']);
    await member.getByRole('button', { name: 'Move logo.png down' }).focus();
    for (const key of ['Enter', 'Enter', 'Shift+Tab', 'Enter']) await member.keyboard.press(key);
    await expect.poll(savedOrder).toEqual(['shop.png', 'logo.png', 'notes.txt']);
    await press(member, 'Pin logo.png');
    await member.getByLabel('Visitors get').selectOption('1');
    await press(member, 'Save');
    await member.getByText('Pinned to v1').waitFor();
    await member.getByRole('dialog').waitFor({ state: 'detached' });
    await expectAccessible(member);

    await press(member, 'Share');
    await member.getByLabel('Who can open it').selectOption('password');
    await member.getByLabel('Password', { exact: true }).fill(password);
    await member.getByLabel('Description').fill('Logos and photos for the press.');
    await member.getByLabel('Button colour').fill('#ffd400');
    await press(member, 'Save');
    const link = await member.getByRole('textbox', { name: 'link', exact: true }).inputValue();
    await expectAccessible(member);

    const visitor = await asVisitor(link, { refusals: [401] });
    await enter(visitor, 'not this one');
    await visitor.getByText('The password is wrong').waitFor();
    await expectFitsPhone(visitor);
    await enter(visitor, password);
    await expect.poll(() => widthOf(visitor.getByRole('button', { name: 'View shop.png' }).locator('img'))).toBe(480);
    await expectFitsPhone(visitor);
    await press(visitor, 'View shop.png');
    await expect.poll(() => widthOf(visitor.getByRole('img', { name: 'shop.png' }))).toBe(800);
    await visitor.keyboard.press('ArrowRight');
    await expect.poll(() => widthOf(visitor.getByRole('img', { name: 'logo.png' }))).toBe(600);
    await expectFitsPhone(visitor);
    await press(visitor, 'Next');
    await visitor.getByText('Use the logo on white.').waitFor();
    expect(String((await download(visitor, 'Download')).bytes)).toBe('Use the logo on white.');
    await visitor.keyboard.press('Escape');
    expect((await download(visitor, 'Download logo.png')).name).toBe('logo.png');

    await visitor.reload();
    const zip = await download(visitor, 'Download all');
    expect([zip.name, (await unzip(zip.bytes)).map(([name]) => name)]).toEqual(['Press kit.zip', await savedOrder()]);
    await showTab(member, 'Analytics');
    await member.getByRole('img', { name: /^Views a day.*: 2\b/ }).waitFor();
    await member.getByRole('img', { name: /^Downloads a day.*: 5\b/ }).waitFor();

    await space.api.ok('PATCH', `/api/collections/${id}`, { body: { password: 'another password' } });
    await press(visitor, 'Download all');
    await visitor.getByText('These files need a password').waitFor();
    await press(member, 'Delete the collection');
    await press(member, 'Delete');
    await member.getByText('No collections yet').waitFor();
  });

  test('the lightbox frames a PDF, unless the browser has no viewer and would save it unasked', async () => {
    const kit = await space.addCollection();
    await kit.add('guide.pdf', pdfWith(['Use the logo on white.']));
    const visitor = await asVisitor(kit.url);
    const framed = visitor.waitForResponse((response) => response.headers()['content-type'] === 'application/pdf');
    await press(visitor, 'View guide.pdf');
    expect((await framed).frame().parentFrame()).toBe(visitor.mainFrame());
    await press(visitor, 'Close');

    await visitor.evaluate(() => Object.defineProperty(navigator, 'pdfViewerEnabled', { value: false }));
    await press(visitor, 'View guide.pdf');
    await visitor.getByRole('img', { name: 'The first page of guide.pdf' }).evaluate((image) => image.decode());
    expect(await visitor.locator('iframe').count()).toBe(0);
  });

  test('an unlock that has run out asks for the password, Back closes the viewer, and a double click counts once', async () => {
    const kit = await space.addCollection({ accessMode: 'password', password });
    await kit.add('logo.png', await picture({ width: 600 }));
    const visitor = await asVisitor(kit.url, { refusals: [401] });
    await enter(visitor, password);
    await visitor.getByRole('button', { name: 'Download logo.png' }).dblclick({ delay: 100 });
    await visitor.getByRole('button', { name: 'Download logo.png', disabled: false }).waitFor();
    await server.advance(hour);
    expect((await kit.analytics()).downloadCount).toBe(1);

    await press(visitor, 'View logo.png');
    await enter(visitor, password);
    await expect.poll(() => widthOf(visitor.getByRole('dialog').getByRole('img', { name: 'logo.png' }))).toBe(600);
    await visitor.goBack();
    await visitor.getByRole('dialog').waitFor({ state: 'detached' });
    await visitor.getByRole('button', { name: 'View logo.png' }).waitFor();
  });

  test('markup stays text, and a link says when it has expired or is unknown', async () => {
    const markup = '<img src=x onerror=alert(1)>';
    const name = `${markup} kit`;
    const description = `javascript:alert(1) ${'long'.repeat(40)}`;
    const brandName = `${markup} Ltd`;
    const brand = {
      brandName,
      brandUrl: 'https://acme.example/"><b>',
      primaryColor: '#ffe9a8',
      removeServiceBranding: true,
    };
    const kit = await space.addCollection({ name, description, ...brand, expiresAt: ahead(server, hour) });
    await kit.add(`${markup}.txt`, markup);
    const visitor = await asVisitor(kit.url, { refusals: [404, 410], colorScheme: 'dark' });
    await visitor.getByRole('heading', { name }).waitFor();
    expect(await visitor.getByRole('link', { name: brandName }).getAttribute('href')).toBe(brand.brandUrl);
    expect(await visitor.locator('body').innerText()).toContain(description);
    expect([await visitor.locator('img, b').count(), await visitor.getByText('Holdfast').count()]).toEqual([0, 0]);
    await expectFitsPhone(visitor);

    await server.advance(hour);
    await press(visitor, 'Download all');
    const expired = visitor.getByRole('heading', { name: 'This link has expired' });
    await expired.waitFor();
    await visitor.reload();
    await expired.waitFor();
    await expectFitsPhone(visitor);
    await visitor.goto('/c/unknown');
    await visitor.getByRole('heading', { name: 'This link does not work' }).waitFor();
  });
});
