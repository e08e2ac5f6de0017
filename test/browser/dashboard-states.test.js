import { afterAll, expect, test } from 'vitest';
import { useBrowser } from '../support/browser.js';
import { choose, expectAccessible, openPage, press } from '../support/dashboard.js';
import { fillStatements } from '../support/fill-bucket.js';
import { describeWith, picture, second, useServer } from '../support/index.js';
import { usePlansFile } from '../support/plans-file.js';
import { startReceiver } from '../support/receiver.js';
import { renderedAt } from '../support/renders.js';

const receiver = await startReceiver();
afterAll(() => receiver.stop());
const plans = usePlansFile({ personal: { webhookDeliveriesPerMonth: 1 } });

const see = (scope, text) => scope.getByText(text).first().waitFor();
const buttons = (page, name) => page.getByRole('button', { name }).count();
const tab = (page, name) => page.getByRole('tab', { name }).click();
const toasts = (page) => page.locator('[data-toasts] p').allInnerTexts();

describeWith(['chromium'], 'the dashboard says how things stand', () => {
  const server = useServer({ env: { HOLDFAST_ALLOW_HOSTS: receiver.host, HOLDFAST_PLANS_FILE: plans } });
  const chromium = useBrowser();

  async function setUp({ plan, name, settings } = {}) {
    const workspace = await server.addWorkspace({ plan, name });
    const bucket = await workspace.addBucket({ name: 'Site', settings });
    const open = (path, options) => openPage(chromium.browser, server, path, { as: workspace.owner, ...options });
    return { workspace, api: workspace.owner, bucket, open };
  }

  test('for folders: gone, taken, found by search, and made private', async () => {
    const { workspace, api, bucket, open } = await setUp({ settings: { cache_seconds: 7200 } });
    await workspace.addBucket({ name: 'Site' });
    const inside = [await workspace.put(bucket, 'old/a.txt', 'a'), await workspace.put(bucket, 'old/sub/b.txt', 'b')];
    const beside = await workspace.put(bucket, 'pressing.txt', 'c');
    await api.ok('POST', `/api/assets/${bucket}/folders/rename`, { query: { from_path: 'old', to_path: 'press' } });
    const page = await open(`/buckets/${bucket}?path=old/`);
    await see(page, 'This folder is not here');
    await page.getByRole('link', { name: 'Go up a folder' }).click();
    await page.getByRole('heading', { name: 'Site (1)' }).waitFor();
    await page.getByRole('link', { name: 'Site (2)' }).waitFor();

    await press(page, 'New folder');
    await page.getByLabel('Name', { exact: true }).fill('press');
    await press(page, 'Create folder');
    await see(page.getByRole('dialog'), 'A folder of that name is already there');
    await press(page, 'Cancel');

    await choose(page, 'Actions for press', 'Make private');
    await press(page.getByRole('dialog', { name: 'Make 2 files private?' }), 'Make private');
    await see(page, 'Made 2 files private. Caches may keep the old answer for up to 2 hours');
    const statuses = await Promise.all([...inside, beside].map(async ({ url }) => (await fetch(url)).status));
    expect(statuses).toEqual([403, 403, 200]);

    await page.keyboard.press('Control+k');
    await page.getByRole('combobox', { name: 'Search' }).fill('sub');
    await page.getByRole('option', { name: /Folder in Site \(1\)\/press/ }).click();
    await page.getByRole('heading', { name: 'sub' }).waitFor();
  });

  test('Select all takes in what has not been loaded yet', async () => {
    const { workspace, api, bucket, open } = await setUp();
    const { assetId } = await workspace.put(bucket, 'many/0', 'a');
    await server.sql(fillStatements({ like: assetId, to: 1029, parent: "'many/'", name: 'cast(n as text)' }));
    const page = await open('/buckets');
    const secondPage = new Promise((resolve) => page.route(/objects\?.*cursor=/, resolve, { times: 1 }));
    await page.goto(`/buckets/${bucket}?path=many/`);
    await page.getByLabel('Select all').click();
    await see(page, '1,000 selected');
    await (await secondPage).continue();
    await see(page, '1,030 selected');

    const few = await workspace.put(bucket, 'few/0', 'a');
    await server.sql(fillStatements({ like: few.assetId, to: 129, parent: "'few/'", name: 'cast(n as text)' }));
    await api.ok('DELETE', `/api/assets/${bucket}/folders`, { query: { path: 'few' } });
    await page.goto('/trash');
    await page.getByRole('link', { name: 'few' }).click();
    await page.getByLabel('Select all').click();
    await page.getByText('130 selected', { exact: true }).waitFor();
  });

  test('for revisions: one message at a time, and a signed link that has lost its revision', async () => {
    const { workspace, api, bucket, open } = await setUp();
    const { assetId } = await workspace.put(bucket, 'a.txt', 'one');
    await api.ok('POST', `/api/assets/${assetId}/signed-url`, { query: { revision: 1 } });
    const page = await open(`/files/${assetId}/revisions`);
    await page.locator('input[type=file]').setInputFiles({ name: 'a.txt', mimeType: '', buffer: Buffer.from('two') });
    await see(page, /serves revision 2\. Caches may keep the old answer for up to 5 minutes, .* stale for 1 hour more/);
    for (const [verb, number] of Object.entries({ 'Roll back': 1, 'Make current': 2 })) {
      await press(page, verb);
      await press(page.getByRole('dialog'), verb);
      await see(page, `The link now serves revision ${number}.`);
      expect(await toasts(page)).toEqual([`The link now serves revision ${number}.`]);
    }
    await choose(page, 'Actions for revision 1', 'Delete revision');
    await press(page.getByRole('dialog'), 'Delete revision');
    await tab(page, 'Signed links');
    await page.getByRole('cell', { name: 'Revision deleted' }).waitFor();
  });

  test('a protected bucket is marked, and offers a member nothing that it would refuse', async () => {
    const { workspace, api, bucket, open } = await setUp({ settings: { protected: true } });
    await workspace.put(bucket, 'a.txt', 'one');
    const { assetId } = await workspace.put(bucket, 'a.txt', 'two');
    const others = { 'kept.txt': bucket, 'plain.txt': await workspace.addBucket() };
    for (const [key, id] of Object.entries(others))
      await api.ok('DELETE', `/api/assets/object/${(await workspace.put(id, key, 'x')).assetId}`);
    const page = await open(`/buckets/${bucket}`, { as: await workspace.addMember('member') });
    await page.getByText('Protected', { exact: true }).waitFor();
    await page.goto(`/files/${assetId}/revisions`);
    await see(page.getByRole('navigation', { name: 'Breadcrumbs' }), 'Site');
    await press(page, 'Actions for revision 1');
    await see(page, 'Label and note');
    expect(await page.getByText('Delete revision').count()).toBe(0);
    await page.goto('/trash');
    await page.getByRole('button', { name: 'Delete plain.txt for good' }).waitFor();
    expect(await buttons(page, /Delete kept.txt|Empty trash/)).toBe(0);
    await see(page, 'only an owner or admin can delete them for good');
    await expectAccessible(page);
    await (await open('/trash')).getByRole('button', { name: 'Delete kept.txt for good' }).waitFor();
  });

  test('webhook deliveries that failed or were dropped show among the jobs', async () => {
    const { workspace, api, bucket, open } = await setUp({ plan: 'personal' });
    const body = { url: receiver.urlOf('/down'), events: ['asset.revision.published'] };
    await api.ok('POST', '/api/platform/webhooks', { body });
    receiver.answers['/down'] = (response) => response.writeHead(500).end();
    for (const key of ['a', 'b', 'c']) await workspace.put(bucket, key, key);
    for (const wait of [0, 2, 4, 8, 16]) await server.advance(wait * second);
    const page = await open('/settings/jobs');
    await see(page, '1 webhook delivery failed');
    await see(page, '2 webhook deliveries were dropped');
    await see(page, 'No other job has failed');
    await expectAccessible(page);
    await page.getByRole('link', { name: 'Open webhooks' }).click();
    await press(page, '1 failed');
    delete receiver.answers['/down'];
    await press(page, 'Resend');
    await see(page, 'No failed delivery is left');
  });

  test('a conversion keeps its options for a retry, and is saved again once its file is deleted', async () => {
    const { workspace, api, bucket, open } = await setUp();
    const page = await open('/conversions', { refusals: [409] });
    const buffer = await picture({ width: 120, height: 60 });
    await page.getByLabel('Drop files here').setInputFiles({ name: 'a.png', mimeType: '', buffer });
    await page.getByText('Options', { exact: true }).click();
    await page.getByLabel('Width').fill('30');
    const refusal = { status: 409, json: { code: 409, message: 'Not just now' } };
    await page.route('**/api/conversions', (route) => route.fulfill(refusal), { times: 1 });
    await press(page, 'Convert 1 file');
    await see(page, 'Not just now');
    await press(page, 'Convert 1 file');

    async function save() {
      await press(page, 'Save');
      await page.getByRole('dialog').getByRole('combobox').selectOption(bucket);
      await press(page.getByRole('dialog'), 'Save');
      const href = await page.getByRole('link', { name: 'Open saved file' }).getAttribute('href');
      await server.settle();
      return href.split('/').at(-1);
    }
    await api.ok('DELETE', `/api/assets/object/${await save()}`);
    await page.getByRole('link', { name: 'Trash' }).click();
    await page.getByRole('heading', { name: 'Trash' }).waitFor();
    await page.goBack();
    expect(await renderedAt(workspace.linkTo(await save()))).toMatchObject({ width: 30 });
  });

  test('a lapsed plan shows the limits that hold, and the operator releases a domain', async () => {
    const { workspace, api, open } = await setUp({ plan: 'business', name: 'Lapsed' });
    await api.ok('POST', '/api/platform/domains', { body: { hostname: 'files.example.com' } });
    const operator = server.workspace.owner;
    await operator.ok('PATCH', `/api/admin/workspaces/${workspace.id}`, { body: { periodEnd: '2020-01-01' } });
    await see(await open('/conversions'), 'Up to 100 MiB each');

    const page = await open('/settings/admin', { as: operator });
    await page.getByRole('row', { name: /Lapsed.*Hobby Business has lapsed · Ended/ }).waitFor();
    await press(page, 'Release a domain…');
    await page.getByLabel('Host name').fill('files.example.com');
    await press(page, 'Release domain');
    await see(page, 'Released files.example.com');
    expect((await api.ok('GET', '/api/platform/domains')).items).toEqual([]);
  });
});
