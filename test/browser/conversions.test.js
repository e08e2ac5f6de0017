import { readFile } from 'node:fs/promises';
import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { useBrowser } from '../support/browser.js';
import { zipNaming, zipOf } from '../support/conversions/archives.js';
import { endlessSvg, expectHalves, halves } from '../support/conversions/pictures.js';
import { entriesOf } from '../support/conversions/tools.js';
import { expectAccessible, openPage, phone } from '../support/dashboard.js';
import { bytesOf, describeWith, useServer } from '../support/index.js';

describeWith(['chromium', 'bsdtar'], 'converting in a browser', () => {
  const server = useServer();
  const chromium = useBrowser();
  const file = (name, bytes) => ({ name, mimeType: '', buffer: Buffer.from(bytes) });
  const rowOf = (page, name) => page.getByRole('listitem').filter({ hasText: name });
  const button = (within, name) => within.getByRole('button', { name, exact: true });

  async function downloadBy(page, control) {
    const [download] = await Promise.all([page.waitForEvent('download'), control.click()]);
    return { name: download.suggestedFilename(), bytes: await readFile(await download.path()) };
  }

  test('a visitor converts several files, is told why others fail, and downloads the results', async () => {
    const page = await openPage(chromium.browser, server, '/convert', { viewport: phone });
    const files = [
      file('logo.svg', halves),
      file('<i>.svg', halves),
      file('junk.png', 'junk'),
      file('font.woff2', 'x'),
    ];
    await page.getByLabel('Drop files here').setInputFiles(files);
    await rowOf(page, 'font.woff2').getByText('cannot be converted here').waitFor();
    await page.getByLabel('Convert logo.svg to').selectOption('webp');
    await page.getByText('Options', { exact: true }).click();
    await page.getByLabel('Width').fill('48');
    await button(page, 'Convert 3 files').click();
    await rowOf(page, 'junk.png').getByText('cannot be read as PNG').waitFor();
    await rowOf(page, '<i>.jpg').waitFor();

    const { name, bytes } = await downloadBy(page, button(rowOf(page, 'logo.webp'), 'Download'));
    expect(name).toBe('logo.webp');
    await expectHalves(bytes, 'webp', { width: 48 });
    const all = await downloadBy(page, button(page, 'Download all as ZIP'));
    expect(await entriesOf(all.bytes)).toEqual(['logo.webp', '<i>.jpg']);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(phone.width);
    await expectAccessible(page);
  });

  test('legacy text is refused until its encoding is named, and a result says what it lacks', async () => {
    const page = await openPage(chromium.browser, server, '/conversions', { as: (await server.addWorkspace()).owner });
    const files = [
      file('names.zip', zipNaming([iconv.encode('Договор.txt', 'cp866')])),
      file('mac.zip', await zipOf({ a: 'a', '._a': 'b' })),
    ];
    await page.getByLabel('Drop files here').setInputFiles(files);
    await button(page, 'Convert 2 files').click();
    await rowOf(page, 'names.zip').getByText('Name the encoding').waitFor();
    await rowOf(page, 'mac.tar').getByText('macOS metadata').waitFor();
    await page.getByText('Options', { exact: true }).click();
    await page.getByLabel('Encoding').selectOption({ label: 'Cyrillic (DOS 866)' });
    await expectAccessible(page);
    await button(page, 'Convert 1 file').click();
    const { bytes } = await downloadBy(page, button(rowOf(page, 'names.tar'), 'Download'));
    expect(await entriesOf(bytes)).toEqual(['Договор.txt']);
    await page.reload();
    await rowOf(page, 'mac.tar').getByText('macOS metadata').waitFor();
  });

  test('the preview of legacy text follows the encoding that is chosen', async () => {
    const workspace = await server.addWorkspace();
    await workspace.put(await workspace.addBucket(), 'prices.csv', iconv.encode('商品,価格', 'cp932'));
    const page = await openPage(chromium.browser, server, '/conversions', { as: workspace.owner });
    await server.settle();
    await page.getByLabel('Drop files here').waitFor({ state: 'attached' });
    await page.keyboard.press('Control+k');
    await page.keyboard.type('prices');
    await page.getByRole('option', { name: 'prices.csv' }).first().click();
    await page.getByLabel('Encoding').selectOption('shift_jis');
    await page.getByText('商品,価格').waitFor();
  });

  test('a member converts a stored file, cancels another, and later saves the result', async () => {
    const { workspace } = server;
    const bucket = await workspace.addBucket({ name: 'Brand' });
    await workspace.put(bucket, 'mark.svg', halves);
    const page = await openPage(chromium.browser, server, '/conversions', { as: workspace.owner });
    await button(page, 'Choose stored files').click();
    await page.getByRole('checkbox', { name: 'mark.svg' }).check();
    await button(page, 'Choose 1 file').click();
    await page.getByLabel('Convert mark.svg to').selectOption('png');
    await page.getByLabel('Drop files here').setInputFiles(file('slow.svg', endlessSvg));
    await button(page, 'Convert 2 files').click();
    await rowOf(page, 'mark.png').waitFor();
    await rowOf(page, 'slow.svg').getByText('Converting').waitFor();
    await expectAccessible(page);
    await button(page, 'Cancel slow.svg').click();
    const recent = async () => (await workspace.owner.ok('GET', '/api/conversions/recent')).items;
    await expect.poll(recent).toMatchObject([{ outputName: 'mark.png' }]);

    await page.reload();
    await button(page.getByRole('list', { name: 'Recent conversions' }), 'Save').click();
    await page.getByLabel('Bucket', { exact: true }).selectOption({ label: 'Brand' });
    await page.getByLabel('File name').fill('mark.pdf');
    await page.getByText('another kind of file than mark.png').waitFor();
    await page.getByLabel('File name').fill('mark.png');
    await button(page.getByRole('dialog'), 'Save').click();
    await page.getByRole('link', { name: 'Open saved file' }).waitFor();
    await expectHalves(await bytesOf(fetch(workspace.linkTo((await recent())[0].savedAssetId))), 'png');
  });
});
