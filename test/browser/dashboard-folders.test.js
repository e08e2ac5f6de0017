import { join } from 'node:path';
import { expect, test } from 'vitest';
import { useBrowser } from '../support/browser.js';
import { choose, dropOn, expectAccessible, openPage, press } from '../support/dashboard.js';
import { fillStatements } from '../support/fill-bucket.js';
import { writeTree } from '../support/folder-tree.js';
import { describeWith, picture, useServer } from '../support/index.js';

const link = (page, name) => page.getByRole('main').getByRole('link', { name, exact: true });
const namesIn = (page) => page.getByRole('grid').getByRole('link').allInnerTexts();
const trayTitle = (page, title) =>
  page.getByRole('region', { name: 'Uploads' }).getByText(title, { exact: true }).waitFor({ timeout: 100_000 });
const textFile = (name) => ({ name, mimeType: 'text/plain', buffer: Buffer.from(name) });

describeWith(['chromium'], 'the file browser', () => {
  const server = useServer();
  const chromium = useBrowser();

  /** A bucket with a text file at each key, open in the browser. */
  async function setUp(keys, { plan, ...options } = {}) {
    const workspace = await server.addWorkspace({ plan });
    const bucket = await workspace.addBucket();
    const files = {};
    for (const key of keys) files[key] = await workspace.put(bucket, key, key);
    const page = await openPage(chromium.browser, server, `/buckets/${bucket}`, { as: workspace.owner, ...options });
    const stored = async () =>
      (await workspace.owner.ok('GET', '/api/assets/objects')).items.map(({ key }) => key).sort();
    return { workspace, bucket, files, page, stored };
  }

  test('a new bucket takes dropped and chosen folders and pasted pictures', async () => {
    const { workspace, page, stored } = await setUp([]);
    await page.goto('/');
    await press(page, 'New bucket');
    await page.getByLabel('Name', { exact: true }).fill('Site');
    await expectAccessible(page);
    await press(page, 'Create bucket');
    await page.getByText('This folder is empty').waitFor();
    const { settings } = await workspace.api.ok('GET', `/api/assets/${page.url().split('/').at(-1)}`);
    expect(settings).toEqual({ serve_last_clean: true, trash_on_delete: true });

    const disk = writeTree(join(server.folder, 'disk'), {
      'trip/día 1/100% #1.txt': 'one',
      'trip/empty.txt': '',
      'trip/.DS_Store': 'litter',
      'trip/later/': null,
      'chosen/deep/b.txt': 'two',
    });
    await dropOn(page.getByText('This folder is empty'), [join(disk, 'trip')]);
    await trayTitle(page, '1 file uploaded, 1 skipped');
    await page.getByText('The file is empty.').waitFor();
    await link(page, 'trip').click();
    await expect.poll(() => namesIn(page)).toEqual(['día 1', 'later']);
    await expectAccessible(page);

    await link(page, 'día 1').click();
    await page.waitForURL(/\?path=trip\/d%C3%ADa%201\/$/);
    await page.reload();
    await link(page, '100% #1.txt').waitFor();
    const [chooser] = await Promise.all([page.waitForEvent('filechooser'), choose(page, 'Upload', 'A folder')]);
    await chooser.setFiles(join(disk, 'chosen'));
    await link(page, 'chosen').waitFor();

    await page.evaluate(
      (bytes) =>
        navigator.clipboard.write([
          new ClipboardItem({ 'image/png': new Blob([new Uint8Array(bytes)], { type: 'image/png' }) }),
        ]),
      [...(await picture())],
    );
    await page.keyboard.press('Control+v');
    await expect
      .poll(stored)
      .toEqual([
        'trip/día 1/100% #1.txt',
        expect.stringMatching(/^trip\/día 1\/Pasted .*\.png$/),
        'trip/día 1/chosen/deep/b.txt',
      ]);
  });

  test('500 dropped files upload on the smallest plan without meeting a rate limit', async () => {
    const { page, stored } = await setUp([], { plan: 'hobby' });
    const files = Array.from({ length: 500 }, (_, n) => [`many/${n}.txt`, `file ${n}`]);
    const disk = writeTree(join(server.folder, 'hobby'), Object.fromEntries(files));
    const refused = [];
    page.on('response', (response) => response.status() >= 400 && refused.push(response.status()));
    await dropOn(page.getByText('This folder is empty'), [join(disk, 'many')]);
    await trayTitle(page, '500 files uploaded');
    expect(refused).toEqual([]);
    expect(await stored()).toEqual(files.map(([key]) => key).sort());
  });

  test('one upload is cancelled and one refused; the rest arrive, and both can be tried again', async () => {
    const { workspace, bucket, page, stored } = await setUp([]);
    const allow = (allowed_extensions) =>
      workspace.api.ok('POST', `/api/assets/${bucket}/settings`, { body: { allowed_extensions } });
    await allow(['txt']);
    let release;
    const held = new Promise((resolve) => {
      release = resolve;
    });
    await page.route('**/api/upload-batches', (route) => held.then(() => route.continue()));
    await page.locator('input[multiple]').setInputFiles(['a.txt', 'b.txt', 'c.md'].map(textFile));
    await press(page, 'Cancel b.txt');
    release();
    await trayTitle(page, '1 file uploaded, 1 failed, 1 cancelled');
    expect(await stored()).toEqual(['a.txt']);

    await allow([]);
    await press(page, 'Retry b.txt');
    await press(page, 'Retry c.md');
    await trayTitle(page, '3 files uploaded');
    await expect.poll(() => namesIn(page)).toEqual(['a.txt', 'b.txt', 'c.md']);
  });

  test('files are sorted, renamed, moved and hidden, by keyboard and by mouse', async () => {
    const { page, files, stored } = await setUp(['B.txt', 'a10.txt', 'a2.txt', 'into/x.txt', 'other/x.txt']);
    await expect.poll(() => namesIn(page)).toEqual(['into', 'other', 'a2.txt', 'a10.txt', 'B.txt']);
    const type = async (...keys) => {
      for (const key of keys) await page.keyboard.press(key);
    };
    await type('End', 'F2');
    await page.getByLabel('Name', { exact: true }).waitFor();
    await type('c', 'Enter');
    await link(page, 'c.txt').waitFor();
    await page.getByRole('dialog').waitFor({ state: 'detached' });

    await type('Home', 'ArrowDown', 'ArrowDown', 'Shift+ArrowDown', 'm');
    await press(page.getByRole('dialog', { name: 'Move 2 items' }), 'into');
    await press(page, 'Move here');
    await expect.poll(stored).toEqual(['c.txt', 'into/a10.txt', 'into/a2.txt', 'into/x.txt', 'other/x.txt']);
    await press(page, 'Undo');
    await expect.poll(stored).toContain('a10.txt');
    await link(page, 'a10.txt').waitFor();

    await choose(page, 'Actions for other', 'Rename');
    await page.getByLabel('Name', { exact: true }).fill('into');
    await type('Enter');
    await page.getByText('A folder of that name is already there.').waitFor();
    await press(page, 'Cancel');

    await link(page, 'c.txt').dragTo(link(page, 'other'));
    await expect.poll(stored).toContain('other/c.txt');
    expect(await (await fetch(files['B.txt'].url)).text()).toBe('B.txt');

    await choose(page, 'Actions for a2.txt', 'Make private');
    await page.getByRole('row', { name: /a2\.txt.*Private/ }).waitFor();
    await press(page, 'Size');
    await expect.poll(() => namesIn(page)).toEqual(['into', 'other', 'a10.txt', 'a2.txt']);
    expect(page.url()).toContain('sort=size&order=desc');
    await press(page, 'Thumbnails');
    await expectAccessible(page);
  });

  test('what is trashed comes back by undo or from the trash, with its link', async () => {
    const { workspace, bucket, page, files, stored } = await setUp(['a.txt', 'dir/b.txt', 'dir/sub/c.txt'], {
      refusals: [409],
    });
    await page.getByLabel('Select all').click();
    await press(page, 'Trash');
    await press(page, 'Move to trash');
    await page.getByText('This folder is empty').waitFor();
    expect(await stored()).toEqual([]);
    await press(page, 'Undo');
    await expect.poll(stored).toEqual(['a.txt', 'dir/b.txt', 'dir/sub/c.txt']);

    await choose(page, 'Actions for a.txt', 'Move to trash');
    await page.getByText('Moved “a.txt” to the trash.').waitFor();
    await choose(page, 'Actions for dir', 'Move to trash');
    await press(page, 'Move to trash');
    await page.getByText('This folder is empty').waitFor();
    await workspace.put(bucket, 'a.txt', 'a newcomer');
    await page.goto('/trash');
    await page.getByRole('link', { name: 'dir' }).click();
    await page.reload();
    await press(page, 'Restore b.txt');
    await page.getByRole('link', { name: 'All of the trash' }).click();
    await press(page, 'Restore a.txt');
    await press(page.getByRole('dialog', { name: 'Restore under another name' }), 'Restore');
    await expect.poll(stored).toEqual(['a (restored).txt', 'a.txt', 'dir/b.txt']);
    expect(await (await fetch(files['a.txt'].url)).text()).toBe('a.txt');
    await page.getByRole('dialog').waitFor({ state: 'detached' });
    await expectAccessible(page);

    await workspace.put(bucket, 'dir/sub/c.txt', 'a newcomer');
    await press(page, 'Restore dir');
    await press(page.getByRole('dialog', { name: 'Restore under another name' }), 'Restore');
    await expect.poll(stored).toContain('dir (restored)/sub/c.txt');
    await workspace.api.ok('DELETE', `/api/assets/${bucket}/folders`, { query: { path: 'dir' } });
    await page.reload();
    await press(page, 'Empty trash');
    await press(page.getByRole('dialog'), 'Empty trash');
    await page.getByText('The trash is empty').waitFor();
  });

  test('the palette takes what is typed at once and finds a file, and markup in its name stays text', async () => {
    const name = '<img src=x onerror=alert(1)> "q".txt';
    const { page } = await setUp([`<b>bold/${name}`]);
    await server.settle();
    await link(page, '<b>bold').waitFor();
    await page.keyboard.press('Control+k');
    await page.keyboard.type('onerror');
    expect(await page.getByRole('combobox', { name: 'Search' }).inputValue()).toBe('onerror');
    await page.getByRole('option', { name }).first().waitFor();
    await expectAccessible(page);
    await page.keyboard.press('Enter');
    await page.getByRole('heading', { name }).waitFor();
    expect(await page.getByRole('region', { name: `Text of ${name}` }).innerText()).toBe(`<b>bold/${name}`);
    expect(await page.getByRole('region', { name: 'Embed' }).innerText()).toContain(
      '&lt;img src=x onerror=alert(1)&gt; &quot;q&quot;.txt</a>',
    );
    expect(await page.locator('img[src=x], b').count()).toBe(0);
  });

  test('a folder of 50,000 files is whole, with only a screenful in the page', async () => {
    const { page, files } = await setUp(['0.txt']);
    await server.sql(
      fillStatements({ like: files['0.txt'].assetId, to: 49_999, parent: "''", name: "'f' || (100000 + n) || '.txt'" }),
    );
    await page.reload();
    await page.getByText(/^50,000 files, [\d.]+ KiB$/).waitFor({ timeout: 100_000 });
    await page.keyboard.press('End');
    await link(page, 'f149999.txt').waitFor();
    expect(await page.getByRole('row').count()).toBeLessThan(40);
    await page.getByLabel('Filter this folder').fill('131415');
    await expect.poll(() => namesIn(page)).toEqual(['f131415.txt']);
  });
});
