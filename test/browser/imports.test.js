import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { useBrowser } from '../support/browser.js';
import { startCloudinary } from '../support/cloudinary.js';
import { choose, expectAccessible, openPage, phone, press } from '../support/dashboard.js';
import { importsInto } from '../support/imports.js';
import { describeWith, picture, runCli, useServer } from '../support/index.js';
import { loseAnswer } from '../support/lose-answer.js';
import { answer, fileNamed, startSite } from '../support/site.js';

const site = await startSite();
const cloud = await startCloudinary();

describeWith(['chromium'], 'imports in a browser', () => {
  const server = useServer({ env: { HOLDFAST_ALLOW_HOSTS: `${site.host},${cloud.host}` } });
  const chromium = useBrowser();

  test('a person imports a CSV file, reloads meanwhile, retries what failed, and takes the map', async () => {
    const space = await server.addWorkspace();
    await space.addBucket({ name: 'Shop' });
    const asked = new Promise((resolve) => site.serve({ '/slow.png': resolve }));
    const page = await openPage(chromium.browser, server, '/imports', { as: space.owner, refusals: [422] });
    await press(page, 'New import');
    await press(page, 'List of URLs');
    const rows = ['files/<b>hat.png', 'slow.png', 'gone.png'].map((name) => `1;${site.url}/${name}`);
    const buffer = Buffer.from(['\uFEFFid;picture', ...rows].join('\r\n'));
    await page
      .getByRole('dialog')
      .locator('input[type=file]')
      .setInputFiles({ name: 'shop.csv', mimeType: 'text/csv', buffer });
    await page.getByText('3 URLs from shop.csv. No URL is in row 1.').waitFor();
    await page.getByLabel('Into the bucket').selectOption({ label: 'Shop' });
    await expectAccessible(page);
    await page.getByRole('button', { name: 'Start' }).dblclick();
    await page.getByText('2 of 3 files.').waitFor();
    await page.reload();
    await page.getByText('2 of 3 files.').waitFor();
    answer(fileNamed('slow.png'), 'image/png')(await asked);
    await page.getByText('Some failed').waitFor();
    await page.getByRole('row', { name: 'gone.png' }).getByText('The site answered 404').waitFor();
    await expectAccessible(page);

    site.serve({ '/gone.png': fileNamed('gone.png') });
    await press(page, 'Retry');
    await press(page, 'Go on');
    await page.getByText('Complete').waitFor();
    await page.getByRole('link', { name: 'files/<b>hat.png' }).waitFor();
    const [map] = await Promise.all([page.waitForEvent('download'), choose(page, 'Download the map', 'JSON')]);
    expect(JSON.parse(await readFile(await map.path(), 'utf8')).items).toHaveLength(3);
    expect((await space.api.ok('GET', '/api/imports')).items).toHaveLength(1);
    await page.setViewportSize(phone);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(phone.width);
  });

  test('an import whose answer is lost is found, at once or at the next Start, and is not started twice', async () => {
    const space = await server.addWorkspace();
    await space.addBucket({ name: 'Shop' });
    const options = { as: space.owner, viewport: phone, errors: /net::ERR_FAILED/ };
    const page = await openPage(chromium.browser, server, '/imports', options);
    const imports = async () => (await space.api.ok('GET', '/api/imports')).items;
    await press(page, 'New import');
    await press(page, 'List of URLs');
    await page.getByLabel('URLs').fill(`${site.url}/missing.png`);
    await page.getByLabel('Into the bucket').selectOption({ label: 'Shop' });
    const reconnect = await loseAnswer(page, '**/api/imports', { staysDown: true });
    await page.getByLabel('Folder').press('Enter');
    const error = page.getByRole('alert').getByText('whether this was done');
    expect((await error.boundingBox()).y).toBeLessThan(phone.height - 60);
    await reconnect();
    await press(page, 'Start');
    await page.waitForURL(`**/imports/${(await imports()).at(-1).id}`);
    expect(await imports()).toHaveLength(1);

    site.serve({ '/found.png': fileNamed('found.png') });
    await loseAnswer(page, '**/retry');
    await press(page, 'Retry');
    await press(page, 'Go on');
    await page.getByRole('dialog').waitFor({ state: 'detached' });

    await loseAnswer(page, '**/api/imports');
    await press(page, 'Run again');
    await page.getByLabel('URLs').fill(`${site.url}/found.png`);
    await press(page, 'Start');
    await page.getByRole('link', { name: 'found.png' }).first().waitFor();
    expect(await imports()).toHaveLength(2);
  });

  test('a wrong secret is explained, and a retry asks for the right one', async () => {
    const space = await server.addWorkspace();
    await space.addBucket({ name: 'Website' });
    cloud.reset().add('a', fileNamed('a.png'));
    const page = await openPage(chromium.browser, server, '/imports', { as: space.owner });
    await press(page, 'New import');
    await page.getByLabel('Into the bucket').selectOption({ label: 'Website' });
    await page.getByText('This bucket is public').waitFor();
    await press(page, 'Cloudinary');
    const { cloudName, apiUrl, apiKey, apiSecret } = cloud.source;
    const fill = async (fields) => {
      for (const [label, value] of Object.entries(fields)) await page.getByLabel(label).fill(value);
    };
    await fill({ 'Cloud name': cloudName, 'API address': apiUrl, 'API key': apiKey, 'API secret': 'wrong' });
    await press(page, 'Start');
    await page.getByRole('alert').getByText('Check the cloud name, the API key and its secret').waitFor();
    await press(page, 'Retry');
    await fill({ 'API key': apiKey, 'API secret': apiSecret });
    await press(page, 'Go on');
    await page.getByRole('link', { name: 'a.png' }).waitFor();
  });

  test('an import that waits for the rest of its listing does not look finished', async () => {
    const space = await server.addWorkspace();
    cloud.reset({ pageSize: 1, hourlyLimit: 2 });
    for (const name of ['a', 'b', 'c']) cloud.add(name, fileNamed(`${name}.png`));
    const body = { bucketId: await space.addBucket(), source: cloud.source };
    const { id } = await space.api.ok('POST', '/api/imports', { body });
    const page = await openPage(chromium.browser, server, `/imports/${id}`, { as: space.owner });
    await page.getByText(/files done, of \d listed so far/).waitFor();
    await press(page, 'Stop');
    await page.getByRole('button', { name: 'Retry' }).waitFor();
  });

  test("after a rewrite, a site's Cloudinary pictures load from Holdfast at the sizes that Cloudinary documents", async () => {
    const boat = cloud.reset().add('trips/boat', await picture({ width: 600, height: 400 }));
    const imports = await importsInto(server.workspace);
    await writeFile(
      join(server.folder, 'map.json'),
      JSON.stringify(await imports.map(await imports.run(cloud.source))),
    );
    const box = { width: 300, height: 300 };
    const sizes = [
      [{}, '600x400'],
      [{ width: 300, crop: 'scale' }, '300x200'],
      [{ width: 900, crop: 'scale', fetch_format: 'auto', quality: 'auto' }, '900x600'],
      [{ ...box, crop: 'scale' }, '300x300'],
      [{ ...box, crop: 'fit' }, '300x200'],
      [{ width: 900, height: 900, crop: 'limit' }, '600x400'],
      [{ ...box, crop: 'fill', gravity: 'auto' }, '300x300'],
      [{ width: 1500, height: 1500, crop: 'fill', gravity: 'south_east', quality: 60 }, '1500x1500'],
      [{ width: 320, aspect_ratio: '16:9', crop: 'fill' }, '320x180'],
      [{ aspect_ratio: '1.0', crop: 'fill' }, '400x400'],
      [{ ...box, crop: 'lfill', dpr: '1.0' }, '300x300'],
      [{ ...box, crop: 'pad', background: '#ff0000' }, '300x300'],
      [{ width: 700, height: 700, crop: 'lpad' }, '700x700'],
      [{ width: 100, height: 50, crop: 'fill', dpr: '2.0', radius: 10 }, '200x100'],
      [{ width: 200, height: 100, x: 10, y: 20, crop: 'crop' }, '200x100'],
      [[{ ...box, crop: 'crop' }, { width: 150, crop: 'scale' }, { effect: 'grayscale' }], '150x150'],
      [[{ angle: 90 }, { width: 200, crop: 'scale' }], '200x300'],
    ];
    const urls = sizes.map(([transformation]) => cloud.urlOf(boat, { transformation, urlAnalytics: true }));
    const path = join(server.folder, 'index.html');
    await writeFile(path, urls.map((url) => `<img src="${url}">`).join('\n'));
    expect(await runCli(['rewrite', 'map.json', 'index.html', '--write'], { cwd: server.folder })).toMatchObject({
      code: 0,
    });

    site.serve({ '/': await readFile(path, 'utf8') });
    cloud.requests = [];
    const page = await chromium.browser.newPage();
    await page.goto(site.url);
    const shown = await page.evaluate(() =>
      [...document.images].map((image) => [new URL(image.src).origin, `${image.naturalWidth}x${image.naturalHeight}`]),
    );
    await page.close();
    expect([shown, cloud.requests]).toEqual([sizes.map(([, size]) => [server.deliveryUrl, size]), []]);
  });
});
