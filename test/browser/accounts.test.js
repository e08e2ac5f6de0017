import { afterAll, expect, test } from 'vitest';
import { useBrowser } from '../support/browser.js';
import { startMockCdn } from '../support/cdn.js';
import { behindProxy, newClient } from '../support/clients.js';
import { choose, expectAccessible, openPage, press } from '../support/dashboard.js';
import { describeWith, password, useServer } from '../support/index.js';
import { startMailbox } from '../support/mailbox.js';
import { codeAt, enrol } from '../support/two-factor.js';

const mailbox = await startMailbox();
afterAll(mailbox.stop);
const mockCdn = await startMockCdn();
afterAll(() => mockCdn.stop());

const current = '/api/workspaces/current';
const shown = (scope, text) => scope.getByText(text).first().waitFor();
const heading = (page, name) => page.getByRole('heading', { name, exact: true }).waitFor();
const fill = (page, label, value) => page.getByLabel(label, { exact: true }).fill(value);

async function submit(page, button) {
  await press(page.getByRole('dialog'), button);
  await page.getByRole('dialog').waitFor({ state: 'detached' });
}

describeWith(['chromium'], 'accounts in the dashboard', () => {
  const server = useServer({
    env: {
      ...behindProxy,
      HOLDFAST_SIGNUP: 'open',
      HOLDFAST_SMTP_URL: mailbox.url,
      HOLDFAST_ALLOW_HOSTS: mockCdn.host,
    },
  });
  const chromium = useBrowser();
  const open = (path, as, refusals) =>
    openPage(chromium.browser, server, path, { as, refusals, extraHTTPHeaders: newClient() });

  /** From the first dialog on. */
  async function setUpTwoFactor(page) {
    await fill(page, 'Your password', password);
    await press(page, 'Continue');
    await page.getByRole('img', { name: /^QR code/ }).waitFor();
    const key = page.getByRole('dialog').locator('pre');
    const secret = await key.textContent();
    const viewport = page.viewportSize();
    await page.setViewportSize({ width: 320, height: 640 });
    expect(await key.evaluate((box) => box.scrollWidth - box.clientWidth)).toBe(0);
    expect(await key.evaluate((box) => box.getBoundingClientRect().right)).toBeLessThan(320);
    await page.setViewportSize(viewport);
    const appLink = await page.getByRole('link', { name: 'Open an app on this device' }).getAttribute('href');
    expect(appLink).toMatch(new RegExp(`^otpauth://totp/.*secret=${secret}`));
    await expectAccessible(page);
    await fill(page, 'Code', codeAt(secret, server.now()));
    await press(page, 'Turn on');
    await heading(page, 'Save your recovery codes');
    // A stray tap must not take away what is shown only once.
    await page.mouse.click(5, 5);
    const recoveryCodes = (await page.getByRole('dialog').locator('pre').textContent()).split('\n');
    return { secret, recoveryCodes };
  }

  test('a person enrols, signs in with a code and with a recovery code, and ends the other session', async () => {
    const { owner, ownerEmail } = await server.addWorkspace();
    const page = await open('/settings/account', owner, [401]);
    await press(page, 'Set up…');
    const { secret, recoveryCodes } = await setUpTwoFactor(page);
    await submit(page, 'Done');
    await shown(page, '10 recovery codes left');

    async function signIn(tab, code) {
      await fill(tab, 'Email', ownerEmail);
      await fill(tab, 'Password', password);
      await press(tab, 'Sign in');
      await fill(tab, 'Code', 'not a code');
      await press(tab, 'Sign in');
      await shown(tab.getByRole('alert'), 'That code is not right');
      await fill(tab, 'Code', code);
      await press(tab, 'Sign in');
    }
    await choose(page, `Account: ${ownerEmail.split('@')[0]}`, 'Sign out');
    await server.advance(30_000);
    await signIn(page, codeAt(secret, server.now()));
    await shown(page, '10 recovery codes left');

    const other = await open('/settings/account', undefined, [401]);
    await signIn(other, recoveryCodes[3]);
    await shown(other, '9 recovery codes left');
    await expectAccessible(other);
    await other.getByRole('button', { name: /^Sign out Chrom.* on / }).click();
    await shown(other, 'Signed out there');
    await page.reload();
    await heading(page, 'Sign in');
  });

  test('a workspace that requires a second factor leads its members through the set-up', async () => {
    const workspace = await server.addWorkspace({ name: 'Strict' });
    const member = await workspace.addMember('member');
    await enrol(server, workspace.owner);
    const page = await open('/settings/members', workspace.owner);
    await shown(page, member.email);
    await page.getByRole('switch', { name: 'Require two-factor sign-in' }).click();
    await shown(page, 'That is 1 member now');
    await submit(page, 'Require it');

    const theirs = await open('/trash', member);
    await heading(theirs, 'Strict requires two-factor sign-in');
    await press(theirs, 'Set it up');
    expect((await setUpTwoFactor(theirs)).recoveryCodes).toHaveLength(10);
    await submit(theirs, 'Done');
    await heading(theirs, 'Trash');
  });

  test('a new account confirms its address by the mailed link', async () => {
    const page = await open('/');
    await press(page, 'Create an account');
    await fill(page, 'Your name', 'Ada');
    await fill(page, 'Email', 'ada@example.com');
    await fill(page, 'Password', password);
    await press(page, 'Create account');
    await shown(page, 'Confirm your address');
    await server.settle();
    const mailedLink = (index) => /http\S+/.exec(mailbox.to('ada@example.com')[index].text)[0];
    await page.goto(mailedLink(0));
    await press(page, 'Send a new link');
    await shown(page, 'A new link is on its way');
    await server.settle();
    await page.goto(mailedLink(1));
    await press(page, 'Confirm address');
    await heading(page, 'Files');
    await page.getByText('Confirm your address').waitFor({ state: 'detached' });
    await page.goto(mailedLink(0));
    await shown(page, 'Your address is already confirmed');
  });

  test('a refused invitation says so, and removing an admin shows and revokes theirs', async () => {
    const workspace = await server.addWorkspace();
    const admin = await workspace.addMember('admin');
    await admin.ok('POST', `${current}/invitations`, { body: { email: 'second@example.com' } });
    mailbox.unknown.add('typo@example.com');
    const page = await open('/settings/members', workspace.owner);
    await press(page, 'Invite someone');
    await fill(page, 'Email', 'typo@example.com');
    await press(page, 'Invite');
    await shown(page.getByRole('dialog').getByRole('alert'), 'No such mailbox');
    await submit(page, 'Done');

    await press(page, `Remove ${admin.email}`);
    await shown(page.getByRole('list', { name: 'Their open invitations' }), 'second@example.com');
    await expectAccessible(page);
    await submit(page, 'Remove member');
    const { items } = await workspace.owner.ok('GET', `${current}/invitations`);
    expect(items.map(({ status }) => status)).toEqual(['pending', 'revoked']);
  });

  test('a form that was opened before someone else saved does not undo their change', async () => {
    const workspace = await server.addWorkspace({ name: 'Old' });
    const { owner } = workspace;
    const bucketId = await workspace.addBucket();
    const page = await open('/settings/workspace', owner);
    await page.getByText('Iris').click();
    await owner.ok('PATCH', current, { body: { name: 'New', settings: { defaultVisibility: 'public' } } });
    await press(page, 'Save');
    await shown(page, 'Saved');
    expect(await owner.ok('GET', current)).toMatchObject({
      name: 'New',
      settings: { defaultVisibility: 'public', accentTheme: 'iris' },
    });
    await expect.poll(() => page.getByLabel('Workspace name').inputValue()).toBe('New');

    await page.goto(`/settings/buckets/${bucketId}`);
    await page.getByLabel('Sanitise PDFs').check();
    await owner.ok('POST', `/api/assets/${bucketId}/settings`, { body: { trash_on_delete: true } });
    await press(page, 'Save');
    await shown(page, 'Saved');
    expect((await owner.ok('GET', `/api/assets/${bucketId}`)).settings).toEqual({
      trash_on_delete: true,
      pdf_sanitize_enabled: true,
    });

    const preset = (body) => owner.ok('PUT', '/api/platform/transform-presets/small', { body });
    await preset({ w: 20 });
    await page.goto('/settings/presets');
    await choose(page, 'Actions for small', 'Edit');
    await fill(page, 'Quality', '50');
    await preset({ w: 40 });
    await submit(page, 'Save preset');
    const [{ params }] = (await owner.ok('GET', '/api/platform/transform-presets')).items;
    expect([params.w, params.q].map(Number)).toEqual([40, 50]);

    await page.goto('/settings/countries');
    await page.getByLabel('Deliver files to').waitFor();
    await owner.ok('PUT', '/api/platform/delivery-policy', { body: { mode: 'deny', countries: ['FR'] } });
    await press(page, 'Save');
    await shown(page.getByRole('alert'), 'All but the countries listed: FR');
    expect((await owner.ok('GET', '/api/platform/delivery-policy')).mode).toBe('deny');
  });

  test('nor does the dialog of a share, a file’s description, a revision’s label or a CDN', async () => {
    const workspace = await server.addWorkspace();
    const { owner } = workspace;
    const { assetId } = await workspace.put(await workspace.addBucket(), 'a.txt', 'text');
    const share = `/api/shares/${(await owner.ok('POST', '/api/shares', { body: { assetId } })).id}`;
    const page = await open(share.replace('/api', ''), owner);
    await press(page, 'Change');
    await fill(page, 'Title (optional)', 'Mine');
    await owner.ok('PATCH', share, { body: { maxDownloads: 3 } });
    await submit(page, 'Save');
    expect.soft(await owner.ok('GET', share)).toMatchObject({ name: 'Mine', maxDownloads: 3 });

    const file = `/api/assets/object/${assetId}`;
    await page.goto(`/files/${assetId}`);
    await press(page, 'Describe');
    await fill(page, 'Alt text', 'Mine');
    const theirs = { description: 'Theirs', tags: ['theirs'], fields: { by: 'them' } };
    await owner.ok('PATCH', file, { body: theirs });
    await submit(page, 'Save');
    expect.soft(await owner.ok('GET', `${file}/stat`)).toMatchObject({ alt: 'Mine', ...theirs });

    const revisions = `/api/assets/${assetId}/versions`;
    await page.goto(`/files/${assetId}/revisions`);
    await choose(page, 'Actions for revision 1', 'Label and note');
    await fill(page, 'Note', 'Mine');
    await owner.ok('PATCH', `${revisions}/1`, { body: { label: 'Theirs' } });
    await submit(page, 'Save');
    expect.soft(await owner.ok('GET', revisions)).toMatchObject([{ label: 'Theirs', note: 'Mine' }]);

    const cdn = mockCdn.addAccount('http').settings;
    const { id } = await owner.ok('POST', '/api/platform/cdn', { body: cdn });
    await page.goto('/settings/cdn');
    await press(page, 'Change');
    await page.locator('[name=token]').fill(cdn.token);
    await owner.ok('PUT', `/api/platform/cdn/${id}`, { body: { ...cdn, callsPerMinute: 7 } });
    await submit(page, 'Save');
    expect((await owner.ok('GET', '/api/platform/cdn')).items).toMatchObject([{ callsPerMinute: 7 }]);

    await press(page, 'Change');
    await page.locator('[name=token]').fill(cdn.token);
    const moved = mockCdn.addAccount('http').settings;
    await owner.ok('PUT', `/api/platform/cdn/${id}`, { body: moved });
    await press(page, 'Save');
    await shown(page.getByRole('alert'), 'Someone else has');
    expect((await owner.ok('GET', '/api/platform/cdn')).items).toMatchObject([{ url: moved.url }]);
  });

  test('an open tab follows a change of role, a removal and the workspace’s deletion', async () => {
    const first = await server.addWorkspace({ name: 'First' });
    const second = await server.addWorkspace({ name: 'Second' });
    const person = await first.addMember('admin');
    await server.order('addMember', { workspace_id: second.id, user_id: person.userId, role: 'member' });
    const page = await open('/settings/api-keys', person, [403]);
    await page.clock.install();
    await page.reload();

    await press(page, 'New API key');
    await fill(page, 'Name', 'Too late');
    await first.owner.ok('PATCH', `${current}/members/${person.userId}`, { body: { role: 'viewer' } });
    await press(page, 'Create key');
    await shown(page, 'Your role in “First” is now viewer');
    expect(await page.getByRole('button', { name: /New API key|Create key/ }).count()).toBe(0);

    await first.owner.ok('DELETE', `${current}/members/${person.userId}`);
    await page.clock.runFor(15_000);
    await page.getByRole('button', { name: 'Workspace: Second' }).waitFor();
    await heading(page, 'Files');

    await second.owner.ok('POST', '/api/workspaces', { body: { name: 'Spare' } });
    await second.owner.ok('DELETE', current, { body: { name: 'Second' } });
    await page.clock.runFor(15_000);
    await heading(page, 'You are in no workspace');
  });
});
