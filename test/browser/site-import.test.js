import { readFile } from 'node:fs/promises';
import { expect, test } from 'vitest';
import { useBrowser } from '../support/browser.js';
import { choose, expectAccessible, openPage, phone, press } from '../support/dashboard.js';
import { bytesOf, describeWith, useServer } from '../support/index.js';
import { loseAnswer } from '../support/lose-answer.js';
import { answer, fileNamed, startSite } from '../support/site.js';

const site = await startSite();

describeWith(['chromium'], 'importing a site in a browser', () => {
  const server = useServer({ env: { HOLDFAST_ALLOW_HOSTS: site.host } });
  const chromium = useBrowser();

  test('a person scans, picks, imports and downloads the map', async () => {
    const space = await server.addWorkspace({ plan: 'pro' });
    const bucketId = await space.addBucket({ name: 'Website' });
    await space.addBucket({ name: 'Drafts', isPrivate: true });
    let release;
    const released = new Promise((resolve) => {
      release = resolve;
    });
    const menu = '<img src=/files/logo.png><img src="/files/2024/<b>crème.png"><a href=/files/prices.csv>Prices</a>';
    site.serve({
      '/': '<img src=/files/logo.png><img src=/files/advert.png><img src=/gone.png><a href=/menu></a><a href=/old></a>',
      '/files/prices.csv': (response) => response.writeHead(200, { 'Content-Type': 'text/csv' }).end('no,length'),
      '/menu': (response) => released.then(() => answer(menu, 'text/html')(response)),
    });

    const page = await openPage(chromium.browser, server, '/site-imports', { as: space.owner, refusals: [422] });
    await page.getByText('10,000 pages left this month').waitFor();
    await page.getByLabel('Website address').fill('not a site');
    await press(page, 'Scan the site');
    await page.getByRole('alert').getByText('Give the address of a website').waitFor();
    await page.getByLabel('Website address').fill(site.url);
    await press(page, 'Scan the site');
    await page.getByText('1 page read, 3 files found.').waitFor();
    release();

    await page.getByRole('row', { name: 'gone.png' }).getByText('The site answered 404').waitFor();
    await press(page, '2× on 2 pages');
    await page.getByRole('link', { name: `${site.host}/menu` }).waitFor();
    await page.keyboard.press('Escape');
    await page.getByRole('checkbox', { name: 'advert.png' }).uncheck();
    await expectAccessible(page);
    await press(page, 'Import 3 files');
    await page
      .getByRole('dialog')
      .getByText(/^At least \d+ B\./)
      .waitFor();
    await page.getByRole('dialog').getByLabel('Bucket').selectOption({ label: 'Drafts' });
    await page.getByText('This bucket is private').waitFor();
    await page.getByRole('dialog').getByLabel('Bucket').selectOption({ label: 'Website' });
    await press(page, 'Import');
    await expect.poll(() => page.getByRole('link', { name: 'Imported' }).count()).toBe(3);

    const save = async (item) =>
      (await Promise.all([page.waitForEvent('download'), choose(page, 'Download the map', item)]))[0];
    const { items } = JSON.parse(await readFile(await (await save('JSON')).path(), 'utf8'));
    expect(items.map(({ key }) => key)).toEqual(['files/2024/<b>crème.png', 'files/logo.png', 'files/prices.csv']);
    expect(await bytesOf(fetch(items[1].newUrl))).toEqual(fileNamed('/files/logo.png'));
    expect((await save('Netlify redirects')).suggestedFilename()).toBe('_redirects');

    await page.getByRole('row', { name: 'logo.png' }).getByRole('link', { name: 'Imported' }).waitFor();
    await space.api.ok('DELETE', `/api/assets/${bucketId}/objects`, { query: { key: 'files/logo.png', trash: true } });
    await space.api.ok('PATCH', `/api/assets/object/${items[2].assetId}`, { body: { visibility: 'private' } });
    await page.reload();
    await page.getByText('files/prices.csv is private').waitFor();
    await choose(page, 'Download the map', 'For another host…');
    await page.getByLabel('Host', { exact: true }).selectOption(site.host);
    const [rules] = await Promise.all([page.waitForEvent('download'), press(page, 'Download')]);
    expect(rules.suggestedFilename()).toBe('redirects.conf');
    await page.getByText(/^In the trash, and so left out.*files\/logo.png$/).waitFor();
    await press(page, 'Restore all');
    await expect.poll(async () => (await fetch(items[1].newUrl)).status).toBe(200);

    await page.setViewportSize(phone);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(phone.width);
    await expectAccessible(page);
  });

  test('a scan and its import go on when their answers are lost', async () => {
    const space = await server.addWorkspace();
    await space.addBucket({ name: 'Website' });
    site.serve({ '/': '<img src=/files/logo.png>' });
    const options = { as: space.owner, errors: /net::ERR_FAILED/ };
    const page = await openPage(chromium.browser, server, '/site-imports', options);
    await loseAnswer(page, /\/api\/migration-scans(\/.*\/import)?$/);
    await page.getByLabel('Website address').fill(site.url);
    await press(page, 'Scan the site');
    await press(page, 'Import 1 file');
    const dialog = page.getByRole('dialog');
    await dialog.getByLabel('Bucket').selectOption({ label: 'Website' });
    await press(dialog, 'Import');
    await dialog.waitFor({ state: 'detached' });
    expect(await space.api.ok('GET', '/api/migration-scans')).toHaveLength(1);
  });
});
