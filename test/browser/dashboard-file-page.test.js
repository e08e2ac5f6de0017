import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { useBrowser } from '../support/browser.js';
import { choose, clipboardOf, dropOn, expectAccessible, openPage, press } from '../support/dashboard.js';
import { historyStatements } from '../support/fill-bucket.js';
import { writeTree } from '../support/folder-tree.js';
import { bytesOf, describeWith, minute, picture, useServer } from '../support/index.js';

const tab = (page, name) => page.getByRole('tab', { name }).click();

/** Ten minutes of WAV, which is more than a browser reads ahead. */
function silence() {
  const rate = 48_000;
  const bytes = Buffer.alloc(44 + 600 * 48_000, 128);
  bytes.write('RIFF....WAVEfmt ....................data');
  const fields = { 4: bytes.length - 8, 16: 16, 20: 0x10001, 24: rate, 28: rate, 32: 0x80001, 40: bytes.length - 44 };
  for (const [offset, value] of Object.entries(fields)) bytes.writeUInt32LE(value, Number(offset));
  return bytes;
}

describeWith(['chromium'], "a file's page", () => {
  const server = useServer();
  const chromium = useBrowser();

  async function setUp(key, bytes, { isPrivate, ...options } = {}) {
    const workspace = await server.addWorkspace();
    const bucket = await workspace.addBucket({ isPrivate });
    const file = await workspace.put(bucket, key, bytes);
    await server.settle();
    const page = await openPage(chromium.browser, server, `/files/${file.assetId}`, {
      as: workspace.owner,
      ...options,
    });
    await page.getByRole('heading', { name: 'Permanent link' }).waitFor();
    return { workspace, bucket, page, ...file };
  }

  test('a dropped file replaces it; revisions are labelled, compared and rolled back', async () => {
    const first = await picture({ width: 120 });
    const second = await picture({ width: 200, colour: '#2040c0' });
    const { workspace, page, url, assetId } = await setUp('logo.png', first);
    const widthOf = (name) => () =>
      page.getByRole('img', { name, exact: true }).evaluate((image) => image.naturalWidth);
    await expect.poll(widthOf('logo.png')).toBe(120);
    await expectAccessible(page);

    const disk = writeTree(join(server.folder, 'disk'), { 'logo final.png': second });
    await dropOn(page.getByRole('heading', { name: 'logo.png' }), [join(disk, 'logo final.png')]);
    await expect.poll(widthOf('logo.png')).toBe(200);
    expect(await bytesOf(fetch(url))).toEqual(second);

    await tab(page, 'Revisions');
    await choose(page, 'Actions for revision 1', 'Label and note');
    await page.getByLabel('Label').fill('<i>Launch</i>');
    await press(page, 'Save');
    const older = page.getByRole('listitem', { name: 'Revision 1' });
    await older.getByText('<i>Launch</i>').waitFor();
    const [, { createdAt }] = await workspace.api.ok('GET', `/api/assets/${assetId}/versions`);
    const inTokyo = new Date(Date.parse(`${createdAt}Z`) + 9 * 3_600_000).toISOString().slice(11, 16);
    expect(await older.locator('time').innerText()).toContain(inTokyo);

    await press(older, 'Compare');
    await expect.poll(widthOf('Revision 1: <i>Launch</i>')).toBe(120);
    await expect.poll(widthOf('Revision 2')).toBe(200);
    await page.getByRole('slider').fill('20');
    expect(await page.getByRole('img', { name: /Launch/ }).evaluate((image) => image.style.clipPath)).toContain('80%');
    await expectAccessible(page);
    await press(page, 'Close');

    await press(older, 'Roll back');
    await press(page.getByRole('dialog'), 'Roll back');
    await older.getByText('Current', { exact: true }).waitFor();
    expect(await bytesOf(fetch(url))).toEqual(first);
    const [download] = await Promise.all([page.waitForEvent('download'), press(page, 'Download')]);
    expect([download.suggestedFilename(), await readFile(await download.path())]).toEqual(['logo.png', first]);
  });

  test('a long history comes a page at a time, and compares with a current revision that is not shown', async () => {
    const { page, assetId } = await setUp('notes.txt', 'text');
    await server.sql(historyStatements({ assetId, to: 45 }));
    const revision = (number) => page.getByRole('listitem', { name: `Revision ${number}`, exact: true });
    await tab(page, 'Revisions');
    await page.getByRole('heading', { name: '45 revisions' }).waitFor();
    expect([await revision(16).count(), await revision(15).count()]).toEqual([1, 0]);

    await press(revision(45), 'Compare');
    const chosen = await page.getByRole('dialog').locator('option:checked').allInnerTexts();
    expect(chosen.toSorted()).toEqual(['Revision 1 (current)', 'Revision 45']);
    await page.keyboard.press('Escape');
    await press(page, 'Show older revisions');
    await revision(1).waitFor();
    expect(await page.getByRole('button', { name: 'Show older revisions' }).count()).toBe(0);
  });

  test("a replacement does not overwrite someone else's unseen one", async () => {
    const { workspace, bucket, page, url } = await setUp('a.txt', 'first', { refusals: [412] });
    await workspace.put(bucket, 'a.txt', 'theirs');
    const [chooser] = await Promise.all([page.waitForEvent('filechooser'), press(page, 'Replace')]);
    await chooser.setFiles({ name: 'a.txt', mimeType: 'text/plain', buffer: Buffer.from('mine') });
    await page.getByText('Someone else has just replaced this file').waitFor();
    await page.getByText('theirs').waitFor();
    expect(await (await fetch(url)).text()).toBe('theirs');
  });

  test('a private file is shared by a signed link, which is revoked, and then made public', async () => {
    const { page, url } = await setUp('prices.csv', Buffer.from('café;3', 'latin1'), {
      isPrivate: true,
      colorScheme: 'dark',
    });
    await page.getByText('café;3').waitFor();
    await press(page, 'Copy link');
    await page.getByLabel('Who is it for?').fill('Legal');
    await expectAccessible(page);
    await press(page, 'Create signed link');
    await expect.poll(() => clipboardOf(page)).toContain(`${url}?token=`);
    const signed = await clipboardOf(page);
    expect([(await fetch(signed)).ok, (await fetch(url)).ok]).toEqual([true, false]);
    await press(page, 'Done');

    await tab(page, 'Signed links');
    await press(page.getByRole('row', { name: /Legal.*Active.*Current only/ }), 'Revoke');
    await press(page, 'Revoke link');
    await page.getByRole('row', { name: /Legal.*Revoked/ }).waitFor();
    expect((await fetch(signed)).status).toBe(403);

    await press(page, 'Copy link');
    await press(page, 'Make public');
    await expect.poll(() => clipboardOf(page)).toBe(url);
    expect((await fetch(url)).ok).toBe(true);
    await page.getByRole('dialog').getByLabel('Hide history in this bucket').click();
    await page.getByRole('dialog').getByText('Links open only the current revision').waitFor();
  });

  test('copying a public photo’s link warns of localhost and of its location', async () => {
    const located = await sharp(await picture())
      .withExif({ IFD3: { GPSLatitudeRef: 'N', GPSLatitude: '51/1 30/1 32/1' } })
      .jpeg()
      .toBuffer();
    const { page, url } = await setUp('home.jpg', located);
    await page.getByText('This photo holds a GPS location').waitFor();
    await press(page, 'Copy link');
    await page.getByText('It points at localhost').waitFor();
    await page.getByText('can read the GPS location in “home.jpg”').waitFor();
    expect(await clipboardOf(page)).toBe(url);
  });

  test('the playground renders a private picture and saves its focal point', async () => {
    const { workspace, page, assetId } = await setUp('wide.png', await picture({ width: 400, height: 200 }), {
      isPrivate: true,
    });
    await tab(page, 'Transform');
    await page.getByLabel('Width').fill('100');
    await page.getByLabel('Height').fill('150');
    await page.getByLabel('Format').selectOption('WebP');
    const picker = page.getByRole('button', { name: /^Focal point/ });
    await picker.locator('img').evaluate((image) => image.decode());
    const { width, height } = await picker.boundingBox();
    await picker.click({ position: { x: width / 4, y: height / 2 } });
    await page.keyboard.press('ArrowDown');
    await press(page, 'Render');
    await page.getByText('100 × 150 · WEBP').waitFor();
    await expectAccessible(page);
    expect((await workspace.api.ok('GET', `/api/assets/${assetId}/signed-urls`)).items).toEqual([]);
    await press(page, 'Get a link');
    await press(page, 'Create signed link');
    const link = await page.getByRole('textbox', { name: 'link', exact: true }).inputValue();
    expect(link).toContain('?w=100&h=150&fit=cover&fp-x=0.25&fp-y=0.52&fm=webp&token=');
    expect((await fetch(link)).status).toBe(200);
    await press(page, 'Done');
    await press(page, 'Save focal point');
    await expect
      .poll(() => workspace.api.ok('GET', `/api/platform/assets/${assetId}/focal-point`))
      .toEqual({ x: 0.25, y: 0.52 });

    // Neither of these changes the link, but both change its picture.
    const replace = async () =>
      page
        .locator('input[type=file]')
        .setInputFiles({ name: 'wide.png', mimeType: '', buffer: await picture({ width: 500, height: 300 }) });
    for (const change of [() => press(page, 'Back to the centre'), replace]) {
      await page.getByText('Render to see these settings.').waitFor();
      await press(page, 'Render');
      await page.getByText('100 × 150 · WEBP').waitFor();
      await change();
    }
    await page.getByText('Render to see these settings.').waitFor();
  });

  test('a long recording still seeks after its address has expired', async () => {
    const { page } = await setUp('talk.wav', silence(), { refusals: [403] });
    const player = page.locator('audio');
    await expect.poll(() => player.evaluate((audio) => audio.duration)).toBe(600);
    const expired = await player.getAttribute('src');
    await server.advance(6 * minute);
    await page.clock.setSystemTime(server.now());
    await player.evaluate((audio) => {
      audio.currentTime = 550;
    });
    await expect.poll(() => player.getAttribute('src')).not.toBe(expired);
    await expect.poll(() => player.evaluate((audio) => [audio.currentTime, audio.readyState])).toEqual([550, 4]);
  });

  test('traffic is shown, and deleting a fetched file says how often and from where', async () => {
    const { page, url, bucket } = await setUp('docs/guide.txt', 'text');
    for (const site of ['shop.example.com', 'shop.example.com', 'blog.example.org']) {
      await bytesOf(fetch(url, { headers: { Referer: `https://${site}/page` } }));
    }
    await server.settle();
    await tab(page, 'Traffic');
    await page.getByRole('row', { name: /shop\.example\.com.* 2 8 B/ }).waitFor();
    await expectAccessible(page);

    const warning = page.getByText(
      '“guide.txt” was fetched 3 times in the last 7 days, from shop.example.com and blog.example.org.',
    );
    await page.goto(`/buckets/${bucket}`);
    await choose(page, 'Actions for docs', 'Move to trash');
    await warning.waitFor();
    await page.goBack();
    await choose(page, 'More actions', 'Move to trash');
    await warning.waitFor();
    await press(page, 'Move to trash');
    await page.waitForURL(/\/buckets\/.*path=docs\/$/);
    expect((await fetch(url)).status).toBe(404);
  });
});
