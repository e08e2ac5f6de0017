import { afterAll, expect, test } from 'vitest';
import { verifyWebhook } from '../../dist/sdk/index.js';
import { useBrowser } from '../support/browser.js';
import { choose, expectAccessible, openPage, phone, press } from '../support/dashboard.js';
import { client, startIdentityProvider } from '../support/identity-provider.js';
import { describeWith, hour, password, picture, useServer } from '../support/index.js';
import { portSettings } from '../support/ports.js';
import { startReceiver } from '../support/receiver.js';

const markup = '<img src=x onerror=alert(1)>';
const ports = await portSettings();
const receiver = await startReceiver();
const provider = await startIdentityProvider(`http://localhost:${ports.HOLDFAST_PORT}/api/platform/sso/callback`);
afterAll(() => [receiver, provider].forEach(({ stop }) => void stop()));

const shown = (scope, text) => scope.getByText(text).first().waitFor();
const rowOf = (page, text) => page.getByRole('row').filter({ hasText: text });
const link = (page, name) => page.getByRole('link', { name, exact: true });

async function fill(scope, values) {
  for (const [label, value] of Object.entries(values)) await scope.getByLabel(label, { exact: true }).fill(value);
}

async function submit(page, button) {
  await press(page.getByRole('dialog'), button);
  await page.getByRole('dialog').waitFor({ state: 'detached' });
}

async function revealed(page, name) {
  const value = await page.getByRole('textbox', { name }).inputValue();
  await expectAccessible(page);
  await submit(page, 'Done');
  return value;
}

describeWith(['chromium'], 'settings and analytics in the dashboard', () => {
  const server = useServer({ env: { ...ports, HOLDFAST_ALLOW_HOSTS: `${receiver.host},${provider.host}` } });
  const chromium = useBrowser();
  const open = (path, as, options) => openPage(chromium.browser, server, path, { as, ...options });

  test('an invited viewer joins by the link, changes nothing, and can leave', async () => {
    const { owner } = await server.addWorkspace({ name: markup });
    const page = await open('/settings/members', owner);
    await press(page, 'Invite someone');
    await shown(page, 'This server sends no mail');
    await page.getByLabel('Email').fill('noor@example.com');
    await page.getByLabel('Role').selectOption('Viewer');
    await press(page, 'Invite');

    const guest = await open(await revealed(page, 'invitation link'));
    await shown(guest, `Join ${markup}`);
    await fill(guest, { 'Your name': markup, Password: password });
    await press(guest, 'Create account');
    await press(guest, 'Accept invitation');
    await link(guest, 'Settings').click();
    expect(await guest.getByLabel('Workspace name').isDisabled()).toBe(true);
    expect(await link(guest, 'API keys').count()).toBe(0);

    await page.reload();
    await page.getByLabel('Role of noor@example.com').selectOption('Member');
    await shown(page, 'Role changed');
    const { items } = await owner.ok('GET', '/api/workspaces/current/members');
    expect(items.at(-1)).toMatchObject({ name: markup, role: 'member' });
    await shown(rowOf(page, 'noor@example.com'), markup);

    await press(guest, 'Leave…');
    await submit(guest, 'Leave workspace');
    expect((await owner.ok('GET', '/api/workspaces/current/members')).items).toHaveLength(1);
  });

  test('keys start read-only, come with snippets, and stop when revoked', async () => {
    const { owner } = await server.addWorkspace();
    const page = await open('/settings/api-keys', owner);
    await press(page, 'New API key');
    await fill(page, { Name: markup });
    await press(page, 'Create key');
    const snippet = await page.getByRole('dialog').locator('pre').textContent();
    const key = await revealed(page, 'API key');
    expect(snippet).toContain(key);
    const [made] = (await owner.ok('GET', '/api/workspaces/current/api-keys')).items;
    expect(made).toMatchObject({ name: markup, scopes: ['assets:read'], expiresAt: null });
    const list = () => server.anonymous.with({ 'X-API-Key': key }).get('/api/assets/');
    expect((await list()).status).toBe(200);
    await press(page, `Revoke ${markup}`);
    await submit(page, 'Revoke key');
    expect((await list()).status).toBe(401);

    await link(page, 'S3 keys').click();
    await press(page, 'New S3 key');
    await fill(page, { Name: 'Laptop' });
    await press(page, 'Create key');
    const rclone = await page.getByRole('dialog').locator('pre').textContent();
    expect(rclone).toContain(await revealed(page, 'secret access key'));
    expect((await owner.ok('GET', '/api/s3-keys')).items).toMatchObject([{ readOnly: true, bucketId: null }]);
  });

  test('a webhook is added, tested and sent again', async () => {
    const page = await open('/settings/webhooks', (await server.addWorkspace()).owner);
    await press(page, 'New webhook');
    await fill(page, { URL: receiver.urlOf('/hook') });
    await press(page, 'Add webhook');
    const secret = await revealed(page, 'signing secret');
    await press(page, 'Send a test');
    await shown(page, 'The test was delivered');
    await press(page, 'Deliveries');
    await press(rowOf(page, 'Delivered'), 'Resend');
    await expectAccessible(page);
    await expect.poll(() => receiver.at('/hook')).toHaveLength(2);
    const [first, second] = receiver.at('/hook');
    expect(await verifyWebhook({ ...second, secret })).toMatchObject({ id: first.json.id, type: 'webhook.test' });
  });

  test('a preset and a bucket’s rules decide what a link serves', async () => {
    const workspace = await server.addWorkspace();
    const { url } = await workspace.put(await workspace.addBucket({ name: markup }), 'a.png', await picture());
    const page = await open('/settings/presets', workspace.owner);
    await press(page, 'New preset');
    await fill(page, { Name: 'small', Width: '20' });
    await page.getByLabel('Format').selectOption('WebP');
    await submit(page, 'Save preset');

    await link(page, 'Buckets').click();
    await link(page, `Settings of ${markup}`).click();
    await page.getByLabel('Allow only image presets').check();
    await expectAccessible(page);
    await press(page, 'Save');
    await shown(page, 'Saved');
    expect((await fetch(`${url}?preset=small`)).headers.get('content-type')).toBe('image/webp');
    expect((await fetch(`${url}?w=30`)).status).toBe(403);

    await press(page, 'Delete…');
    await page.getByLabel('Type the bucket’s name').fill('another');
    await press(page, 'Delete bucket');
    await shown(page, 'That is not the name of this bucket');
    await page.getByLabel('Type the bucket’s name').fill(markup);
    await submit(page, 'Delete bucket');
    expect((await fetch(url)).status).toBe(404);
  });

  test('single sign-on can be required only after its test', async () => {
    const { owner, ownerEmail } = await server.addWorkspace();
    provider.person = { sub: 'owner', email: ownerEmail, email_verified: true };
    const page = await open('/settings/sso', owner);
    await fill(page, {
      Issuer: provider.issuer,
      'Email domains': 'example.com',
      'Client ID': client.clientId,
      'Client secret': client.clientSecret,
    });
    await press(page, 'Save and turn on');
    await shown(page, 'Single sign-on is on');
    expect(await page.getByRole('switch').isDisabled()).toBe(true);
    await press(page, 'Test sign-in');
    await shown(page, 'Passed on');
    await page.getByRole('switch').click();
    await submit(page, 'Require it');
    expect((await owner.get('/api/workspaces/current/members')).status).toBe(403);
  });

  test('analytics shows traffic, what takes up storage, and activity', async () => {
    const workspace = await server.addWorkspace();
    const bucketId = await workspace.addBucket();
    const name = `${markup}.txt`;
    await workspace.put(bucketId, name, 'a'.repeat(2048));
    const { url } = await workspace.put(bucketId, name, 'b'.repeat(1024));
    for (const query of ['', '?ref=newsletter', '?ref=newsletter']) await (await fetch(url + query)).text();
    await server.settle();
    await expect.poll(async () => (await workspace.owner.ok('GET', '/api/analytics/summary')).requests).toBe(3);

    const page = await open('/analytics', workspace.owner, { viewport: phone, colorScheme: 'dark' });
    await shown(rowOf(page, name), '3 KiB');
    await shown(rowOf(page, 'newsletter'), '2 KiB');
    await press(page, '24 hours');
    await press(page, 'Delivered');
    await page.getByRole('img', { name: /^Delivered by hour.*KiB/ }).waitFor();
    await expectAccessible(page);
    await page.getByRole('tab', { name: 'Storage' }).click();
    await shown(page.getByRole('listitem').filter({ hasText: 'Old revisions' }), '2 KiB');
    await expectAccessible(page);
    await page.getByRole('tab', { name: 'Activity' }).click();
    await shown(page.getByRole('table', { name: 'Activity' }), name);
    await expectAccessible(page);
  });

  test('the bell counts what is unread, and leads to it', async () => {
    const { owner } = await server.addWorkspace();
    await owner.ok('POST', '/api/workspaces/current/api-keys', { body: { name: markup, expiresInDays: 1 } });
    await server.advance(13 * hour);
    await server.settle();
    const page = await open('/settings/notifications', owner);
    await page.getByLabel('Bell: Malware is found').uncheck();
    await press(page, 'Notifications, 1 unread');
    await shown(page.getByRole('dialog'), markup);
    await expectAccessible(page);
    await page.getByRole('link', { name: /^Unread/ }).click();
    await page.getByRole('table', { name: 'API keys' }).waitFor();
    await page.getByRole('button', { name: 'Notifications', exact: true }).waitFor();
    expect((await owner.ok('GET', '/api/notifications/preferences')).kinds['malware.detected'].app).toBe(false);
  });

  test('the operator changes a plan, and every page is accessible and says what is off', async () => {
    const customer = await server.addWorkspace({ name: `Customer ${markup}` });
    const page = await open('/admin', server.workspace.owner);
    await page.getByLabel('Search by name').fill('customer');
    await choose(page, `Actions for Customer ${markup}`, 'Change plan and limits');
    await page.getByLabel('Plan', { exact: true }).selectOption('Pro');
    await submit(page, 'Save');
    expect((await customer.owner.ok('GET', '/api/workspaces/current')).plan).toBe('pro');

    const expected = {
      General: 'This is your only workspace',
      Members: 'No open invitations',
      Buckets: 'No buckets yet',
      'Plan and usage': 'Largest upload',
      'Background jobs': 'Nothing has failed',
      'Image presets': 'No presets yet',
      Domains: 'No domains yet',
      CDN: 'No CDN is connected',
      Countries: 'No trusted proxy is configured',
      'API keys': 'assets:read',
      'S3 keys': 'No S3 keys yet',
      Webhooks: 'No webhooks yet',
      'Single sign-on': 'Not tested yet',
      'Encryption and scans': 'Scanning is off',
      Account: 'Repeat the new password',
      Notifications: 'This server sends no mail',
      Administration: customer.ownerEmail,
    };
    const entries = page.getByRole('navigation', { name: 'Settings' });
    expect(await entries.getByRole('link').allTextContents()).toEqual(Object.keys(expected));
    for (const [label, text] of Object.entries(expected)) {
      await link(entries, label).click();
      await shown(page.getByRole('main'), text);
      await expectAccessible(page);
    }
  });

  test('a page shows when its code arrives, without waiting on a timer, and says so when the code is gone', async () => {
    const page = await open('/settings/workspace', server.workspace.owner, {
      refusals: [404],
      errors: /dynamically imported module/,
    });
    // React keeps the timers that it finds as it loads.
    await page.clock.install();
    await page.reload();
    await shown(page, 'Workspace name');
    await page.clock.pauseAt(Date.now() + hour);
    await link(page, 'Account').click();
    await shown(page, 'Repeat the new password');

    await page.route('**/static/*.js', (route) => route.fulfill({ status: 404 }));
    await link(page, 'Members').click();
    await shown(page.getByRole('alert'), 'This could not be loaded');
  });
});
