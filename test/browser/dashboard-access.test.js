import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { useBrowser } from '../support/browser.js';
import { choose, expectAccessible, openPage, phone, press } from '../support/dashboard.js';
import { root } from '../support/find-program.js';
import { client, startIdentityProvider } from '../support/identity-provider.js';
import { describeWith, minute, password, picture, startServer, useServer } from '../support/index.js';
import { portSettings } from '../support/ports.js';

const ports = await portSettings();
const provider = await startIdentityProvider(`http://localhost:${ports.HOLDFAST_PORT}/api/platform/sso/callback`);
afterAll(() => provider.stop());

const heading = (page, name) => page.getByRole('heading', { name, exact: true }).waitFor();

/** Runs the real `holdfast serve` in the test server's place, and resolves with the link that it prints. */
async function serveForSetUp(server) {
  await server.halt();
  const child = spawn(process.execPath, [join(root, 'bin/holdfast.js'), 'serve'], {
    env: server.env,
    cwd: server.folder,
  });
  onTestFinished(() => child.kill() && once(child, 'close'));
  for await (const line of createInterface(child.stdout)) if (line.includes('/setup#')) return /http\S+/.exec(line)[0];
}

async function signIn(page, email, secret) {
  await page.getByLabel('Email').fill(email);
  await page.getByLabel('Password').fill(secret);
  await press(page, 'Sign in');
}

describeWith(['chromium'], 'getting into the dashboard', () => {
  const server = useServer({ env: { ...ports, HOLDFAST_ALLOW_HOSTS: provider.host } });
  const chromium = useBrowser();
  const open = (path, options) => openPage(chromium.browser, server, path, options);

  test('the printed link leads from an empty server to a shared file', async () => {
    const empty = await startServer({ operator: false });
    const link = await serveForSetUp(empty);
    const page = await openPage(chromium.browser, empty, '/');
    await heading(page, 'Almost there');
    await page.goto(link);
    await page.getByLabel('Your name').fill('Mika');
    await page.getByLabel('Email').fill('mika@example.com');
    await page.getByLabel('Password').fill(password);
    await page.getByLabel('Workspace name').fill('Studio');
    await expectAccessible(page);
    await press(page, 'Create account');

    const buffer = await picture();
    await page.getByLabel('Drop a file here').setInputFiles({ name: 'logo.png', mimeType: 'image/png', buffer });
    const shared = await page.getByRole('textbox', { name: 'permanent link' }).inputValue();
    expect(Buffer.from(await (await fetch(shared)).arrayBuffer())).toEqual(buffer);
    await page.getByText('Works only on this computer').waitFor();
    await expectAccessible(page);

    await choose(page, 'Workspace: Studio', 'New workspace');
    expect(await page.getByLabel('Plan').inputValue()).toBe('self_hosted');
    await page.getByLabel('Name').fill('Second');
    await press(page, 'Create workspace');
    await page.getByText('No buckets yet').waitFor();
    await choose(page, 'Workspace: Second', 'Studio');
    await page
      .getByRole('main')
      .getByRole('link', { name: /Shared/ })
      .waitFor();
  });

  test('signing in keeps the address, and an ended session asks again', async () => {
    const workspace = await server.addWorkspace();
    const page = await open('/trash', { refusals: [401] });
    await signIn(page, workspace.ownerEmail, 'not the password');
    await page.getByRole('alert').waitFor();
    await expectAccessible(page);
    await signIn(page, workspace.ownerEmail, password);
    await heading(page, 'Trash');

    await workspace.owner.ok('POST', '/api/auth/password', {
      body: { currentPassword: password, newPassword: `${password}!` },
    });
    await page.reload();
    await heading(page, 'Sign in');
  });

  test('a reset link sets a new password, and signing out ends the session', async () => {
    await server.advance(minute);
    const { ownerEmail } = await server.addWorkspace();
    const page = await open('/');
    await press(page, 'Forgot your password?');
    await page.getByText('This server sends no mail').waitFor();
    const { stdout } = await server.cli(['admin', 'reset-password', ownerEmail]);
    await page.goto(/http\S+/.exec(stdout)[0]);
    await page.getByLabel('New password').and(page.locator(':focus')).fill('another long one');
    await press(page, 'Save and sign in');
    await heading(page, 'Files');
    const token = await page.evaluate(() => localStorage.getItem('holdfast.token'));
    await choose(page, `Account: ${ownerEmail.split('@')[0]}`, 'Sign out');
    await signIn(page, ownerEmail, 'another long one');
    await heading(page, 'Files');
    expect((await server.anonymous.with({ Authorization: `Bearer ${token}` }).get('/api/auth/me')).status).toBe(401);
  });

  test('an invited viewer joins on a phone, gets the accent, and is offered no changes', async () => {
    await server.advance(minute);
    const workspace = await server.addWorkspace({ name: '<b>Acme</b>' });
    await workspace.owner.ok('PATCH', '/api/workspaces/current', { body: { settings: { accentTheme: 'iris' } } });
    await workspace.put(await workspace.addBucket({ name: 'Shared' }), 'a.txt', 'text');
    const { token } = await workspace.owner.ok('POST', '/api/workspaces/current/invitations', {
      body: { email: 'new@example.com', role: 'viewer' },
    });
    const page = await open(`/invite/${token}`, { viewport: phone, colorScheme: 'dark', refusals: [404] });
    await heading(page, 'Join <b>Acme</b>');
    await page.getByLabel('Your name').fill('Noor');
    await page.getByLabel('Password').fill(password);
    await press(page, 'Create account');
    await press(page, 'Accept invitation');

    await press(page, 'Open the navigation');
    await page.getByRole('dialog').getByRole('link', { name: 'Shared' }).click();
    await press(page, 'Actions for a.txt');
    expect(await page.getByRole('menuitem').allInnerTexts()).toEqual(
      expect.arrayContaining(['Download', 'Your role cannot make changes']),
    );
    await page.keyboard.press('Escape');
    expect(await page.getByRole('button', { name: /Upload|New folder/ }).count()).toBe(0);
    expect(await page.locator('html').getAttribute('data-accent')).toBe('iris');
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(phone.width);
    await expectAccessible(page);

    await page.goto(`/invite/${token}`);
    await heading(page, 'This invitation cannot be opened');
  });

  test('the navigation stays open when it is opened the moment that a link to a workspace arrives', async () => {
    const workspace = await server.addWorkspace();
    await workspace.addBucket({ name: 'Shared' });
    const page = await open('/buckets', { as: workspace.owner, viewport: phone });
    await page.addInitScript(() => {
      new MutationObserver((_, observer) => {
        const button = document.querySelector('[aria-label="Open the navigation"]');
        if (!button) return;
        observer.disconnect();
        button.click();
      }).observe(document, { childList: true, subtree: true });
    });
    await page.goto(`/buckets?workspace=${workspace.id}`);
    await page.locator('main').getByText('Shared').waitFor();
    expect(await page.getByRole('dialog').count()).toBe(1);
  });

  test('single sign-on lets a colleague in, and once enforced sends a password session through it', async () => {
    await server.advance(minute);
    const workspace = await server.addWorkspace({ name: 'Acme' });
    const body = { issuer: provider.issuer, ...client, emailDomains: ['example.com'], enabled: true };
    await workspace.owner.ok('PUT', '/api/platform/sso', { body });
    const page = await open('/', { refusals: [403] });
    async function signInAs(email) {
      provider.person = { sub: email, email, email_verified: true, name: 'Colleague' };
      await page.context().clearCookies();
      await press(page, 'Use single sign-on');
      await page.getByLabel('Sign-in link or workspace ID').fill(workspace.id);
      await press(page, 'Continue');
    }
    await signInAs('stranger@example.org');
    await heading(page, 'Single sign-on did not finish');
    await page.getByRole('link', { name: 'Back to Holdfast' }).click();
    await signInAs('colleague@example.com');
    await heading(page, 'Files');
    expect(page.url()).toBe(`${server.baseUrl}/buckets`);

    await server.advance(minute);
    await workspace.owner.ok('PUT', '/api/platform/sso', { body: { ...body, enforce: true } });
    await choose(page, 'Account: Colleague', 'Sign out');
    await page.context().clearCookies();
    provider.person = { sub: 'owner', email: workspace.ownerEmail, email_verified: true };
    await signIn(page, workspace.ownerEmail, password);
    await press(page, 'Continue with single sign-on');
    await page.getByText('No buckets yet').waitFor();
  });

  test('the first screen needs under 250 KiB of compressed script', async () => {
    const workspace = await server.addWorkspace();
    const bucket = await workspace.addBucket();
    await workspace.put(bucket, 'a.txt', 'text');
    for (const [path, text] of [
      ['/', 'New bucket'],
      [`/buckets/${bucket}`, 'a.txt'],
    ]) {
      const page = await open(path, { as: workspace.owner });
      await page.getByText(text).waitFor();
      await page.waitForLoadState('networkidle');
      const sizes = await page.evaluate(() =>
        performance
          .getEntriesByType('resource')
          .filter(({ name }) => name.endsWith('.js'))
          .map((entry) => entry.encodedBodySize),
      );
      expect(Math.min(...sizes)).toBeGreaterThan(0);
      expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(250 * 1024);
    }
  });

  test('screens are HTML under a strict policy, and other paths stay JSON', async () => {
    const page = await fetch(`${server.baseUrl}/files/anything`);
    const policy = page.headers.get('content-security-policy');
    expect(policy).toContain("default-src 'none'; script-src 'self'; style-src 'self';");
    expect(new Set(policy.match(/http[^ ;]+|unsafe|\*/g))).toEqual(new Set([server.deliveryUrl]));

    const script = server.baseUrl + /src="(\/static\/.+?)"/.exec(await page.text())[1];
    const encodings = { 'gzip, br': 'br', 'br;q=0, gzip': 'gzip', identity: null };
    for (const [accepted, encoding] of Object.entries(encodings)) {
      const { headers } = await fetch(script, { headers: { 'Accept-Encoding': accepted } });
      expect([headers.get('content-encoding'), headers.get('cache-control')]).toEqual([
        encoding,
        'public, max-age=31536000, immutable',
      ]);
    }
    for (const path of ['/api', '/api/nothing', '/robots.txt', '/static/gone.js', '/static/..%2Fmanifest.json']) {
      const response = await fetch(server.baseUrl + path);
      expect([path, response.status, (await response.json()).message]).toEqual([path, 404, 'Not Found']);
    }
    expect((await fetch(server.baseUrl, { method: 'POST' })).status).toBe(404);
  });
});
