import { afterAll, describe, expect, test } from 'vitest';
import { atOnce, behindProxy, newClient, refusal, tally } from '../support/clients.js';
import { day, minute, password, useServer } from '../support/index.js';
import { startMailbox } from '../support/mailbox.js';
import { codeAt, enrol } from '../support/two-factor.js';

const mailbox = await startMailbox();
afterAll(mailbox.stop);
const server = useServer({ env: { ...behindProxy, HOLDFAST_SIGNUP: 'open', HOLDFAST_SMTP_URL: mailbox.url } });

const current = '/api/workspaces/current';
const auth = (path, body, client = server.anonymous, headers = newClient()) =>
  client.post(`/api/auth/${path}`, { body, headers });
const sessionOf = ({ body }) => server.anonymous.with({ Authorization: `Bearer ${body.accessToken}` });
const logIn = (email, code) => auth('login', { email, password, code });
const statusOf = async (session) => (await session.get('/api/auth/me')).status;
const wrongCode = refusal(401, 'invalid_two_factor_code');

async function mailedToken(email, page) {
  await server.settle();
  const mail = mailbox.to(email).findLast(({ text }) => text.includes(`/${page}#`));
  return /#(\S+)/.exec(mail.text)[1];
}

async function enrolled() {
  const workspace = await server.addWorkspace();
  return {
    workspace,
    session: workspace.owner,
    email: workspace.ownerEmail,
    ...(await enrol(server, workspace.owner)),
  };
}

describe('two-factor sign-in', () => {
  test('turning it on takes the password and a code, and ends the other sessions', async () => {
    const { owner, ownerEmail: email } = await server.addWorkspace();
    expect((await auth('two-factor/enable', { code: '123456' }, owner)).status).toBe(409);
    expect((await auth('two-factor/setup', { password: 'wrong' }, owner)).status).toBe(422);
    const { secret, uri } = (await auth('two-factor/setup', { password }, owner)).body;
    expect(decodeURIComponent(uri)).toMatch(
      new RegExp(`^otpauth://totp/Holdfast localhost:${email}.*secret=${secret}`),
    );
    const other = sessionOf(await logIn(email));
    expect(await statusOf(other)).toBe(200);

    const enable = (time) => auth('two-factor/enable', { code: codeAt(secret, time) }, owner);
    expect(await enable(server.now() - 2 * minute)).toMatchObject(refusal(422, 'invalid_two_factor_code'));
    const { recoveryCodes } = (await enable(server.now())).body;
    expect(new Set(recoveryCodes).size).toBe(10);
    expect([await statusOf(owner), await statusOf(other)]).toEqual([200, 401]);
    expect(await owner.ok('GET', '/api/auth/two-factor')).toMatchObject({ enabled: true, recoveryCodesLeft: 10 });
    expect((await auth('two-factor/setup', { password }, owner)).status).toBe(409);

    const stored = JSON.stringify(await server.sql('select * from authenticators join recovery_codes using (user_id)'));
    for (const text of [secret, recoveryCodes[0], recoveryCodes[0].replaceAll('-', '')])
      expect(stored).not.toContain(text);
    await server.settle();
    expect(mailbox.to(email)).toMatchObject([{ subject: 'Two-factor sign-in was turned on' }]);
  });

  test('a code and a recovery code each work once, however they are typed and however many send them', async () => {
    const { session, email, recoveryCodes, nextCode } = await enrolled();
    expect(await logIn(email)).toMatchObject(refusal(401, 'two_factor_code_required'));
    const code = await nextCode();
    expect((await auth('login', { email, password: 'wrong', code })).body.message).toBe('Invalid email or password');
    for (const typed of [`${code.slice(0, 3)} ${code.slice(3)}`, ` ${recoveryCodes[0].toUpperCase()}\n`]) {
      expect(tally(await atOnce(4, () => logIn(email, typed)))).toEqual({ 200: 1, invalid_two_factor_code: 3 });
    }
    expect(await logIn(email, (await enrolled()).recoveryCodes[0])).toMatchObject(wrongCode);
    expect((await session.ok('GET', '/api/auth/two-factor')).recoveryCodesLeft).toBe(9);
  });

  test('five wrong codes from any clients bring a pause that doubles, which a recovery code ends', async () => {
    const { email, secret, recoveryCodes, nextCode } = await enrolled();
    const guess = () => logIn(email, codeAt(secret, server.now() - day));
    const paused = refusal(429, 'two_factor_attempt_limit_exceeded');
    expect(tally(await atOnce(7, guess))).toEqual({ invalid_two_factor_code: 5, two_factor_attempt_limit_exceeded: 2 });
    expect(await logIn(email, await nextCode())).toMatchObject(paused);
    await server.advance(5 * minute);
    expect(tally(await atOnce(5, guess))).toEqual({ invalid_two_factor_code: 5 });
    await server.advance(9 * minute);
    expect(await logIn(email, await nextCode())).toMatchObject(paused);
    expect((await logIn(email, recoveryCodes[0])).status).toBe(200);
    expect((await logIn(email, await nextCode())).status).toBe(200);
  });

  test('a password reset needs a code too, and changes nothing without one', async () => {
    const { session, email, nextCode } = await enrolled();
    await auth('password-reset', { email });
    const reset = { token: await mailedToken(email, 'reset-password'), password: 'a brand new one' };
    expect(await auth('password-reset/confirm', reset)).toMatchObject(refusal(401, 'two_factor_code_required'));
    expect(await auth('password-reset/confirm', { ...reset, code: 'guess' })).toMatchObject(wrongCode);
    expect(await statusOf(session)).toBe(200);
    expect((await logIn(email, await nextCode())).status).toBe(200);

    expect((await auth('password-reset/confirm', { ...reset, code: await nextCode() })).status).toBe(200);
    expect(await auth('login', { email, password: reset.password })).toMatchObject(
      refusal(401, 'two_factor_code_required'),
    );
  });

  test('new recovery codes, and turning it off, take the password and a code', async () => {
    const { session, email, recoveryCodes, nextCode } = await enrolled();
    for (const path of ['two-factor/recovery-codes', 'two-factor/disable']) {
      for (const proof of [
        { password: 'wrong', code: recoveryCodes[0] },
        { password, code: '' },
        { password, code: 'guess' },
      ])
        expect((await auth(path, proof, session)).status).toBe(422);
    }
    const fresh = (await auth('two-factor/recovery-codes', { password, code: await nextCode() }, session)).body;
    expect(await logIn(email, recoveryCodes[0])).toMatchObject(wrongCode);
    expect((await auth('two-factor/disable', { password, code: fresh.recoveryCodes[0] }, session)).status).toBe(200);
    expect((await logIn(email)).status).toBe(200);
    expect(await session.ok('GET', '/api/auth/two-factor')).toEqual({
      enabled: false,
      enabledAt: null,
      recoveryCodesLeft: 0,
    });
    expect((await auth('two-factor/recovery-codes', { password, code: '' }, session)).status).toBe(409);
  });

  test('a workspace that requires it is closed to passwords alone, but not to keys or to leaving', async () => {
    const workspace = await server.addWorkspace();
    const { owner, api } = workspace;
    const member = await workspace.addMember('member');
    const leaver = await workspace.addMember('viewer');
    const requireIt = () => owner.patch(current, { body: { settings: { requireTwoFactor: true } } });
    expect(await requireIt()).toMatchObject(refusal(409, 'two_factor_required'));
    await enrol(server, owner);
    expect((await requireIt()).body.settings.requireTwoFactor).toBe(true);

    expect(await member.get('/api/assets/')).toMatchObject(refusal(403, 'two_factor_required'));
    expect((await api.get('/api/assets/')).status).toBe(200);
    await leaver.ok('POST', `${current}/leave`);
    const seenBy = async (session) =>
      (await session.ok('GET', `${current}/members`)).items.map((entry) => entry.twoFactorEnabled);
    expect(await seenBy(owner)).toEqual([true, false]);
    await enrol(server, member);
    expect(await seenBy(member)).toEqual([undefined, undefined]);
  });

  test('the operator resets it, by command or by route, which ends the sessions', async () => {
    const first = await enrolled();
    const second = await enrolled();
    const { owner: operator } = server.workspace;
    const listed = await operator.ok('GET', '/api/admin/users', { query: { search: first.email } });
    expect(listed.items).toMatchObject([{ twoFactorEnabled: true }]);
    const { stdout } = await server.cli(['admin', 'reset-two-factor', first.email, '--json']);
    expect(JSON.parse(stdout)).toEqual({ reset: true });
    const route = `/api/admin/users/${second.workspace.ownerId}/two-factor`;
    expect([(await operator.delete(route)).status, (await operator.delete(route)).status]).toEqual([200, 409]);
    for (const { session, email } of [first, second]) {
      expect([await statusOf(session), (await logIn(email)).status]).toEqual([401, 200]);
    }
  });
});

test('a person sees where they are signed in, and ends one session or all others', async () => {
  const { owner, ownerEmail: email } = await server.addWorkspace();
  const from = (address, agent) => ({ 'X-Forwarded-For': address, 'User-Agent': agent });
  const laptop = sessionOf(await auth('login', { email, password }, undefined, from('192.0.2.1', 'Laptop')));
  const phone = sessionOf(await auth('login', { email, password }, undefined, from('192.0.2.2', 'Phone')));
  await server.advance(5 * minute);
  await laptop.get('/api/auth/me', { headers: from('192.0.2.9', 'Laptop') });
  const { items } = await owner.ok('GET', '/api/auth/sessions');
  expect(items).toMatchObject([
    { isCurrent: true, method: 'password' },
    { isCurrent: false, address: '192.0.2.2', userAgent: 'Phone', lastUsedAt: items[1].createdAt },
    { isCurrent: false, address: '192.0.2.9', userAgent: 'Laptop' },
  ]);
  expect(items[2].lastUsedAt > items[2].createdAt).toBe(true);

  const stranger = server.workspace.owner;
  expect((await stranger.delete(`/api/auth/sessions/${items[1].id}`)).status).toBe(404);
  await owner.ok('DELETE', `/api/auth/sessions/${items[1].id}`);
  expect(await Promise.all([owner, laptop, phone].map(statusOf))).toEqual([200, 200, 401]);
  expect(await laptop.ok('DELETE', '/api/auth/sessions')).toEqual({ ended: 1 });
  expect(await Promise.all([owner, laptop, stranger].map(statusOf))).toEqual([401, 200, 200]);
});

describe('an address given at open sign-up', () => {
  const register = async (email, more) =>
    sessionOf(await auth('register', { email, password, name: 'Someone', ...more }));
  const invite = async (email) =>
    (await server.addWorkspace()).owner.ok('POST', `${current}/invitations`, { body: { email } });
  const isConfirmed = async (session) => (await session.ok('GET', '/api/auth/me')).emailConfirmed;
  const unconfirmed = refusal(403, 'email_confirmation_required');

  test('opens no invitation and no two-factor sign-in until its link is used', async () => {
    const session = await register('ada@example.com');
    const { acceptPath } = await invite('ada@example.com');
    expect(await session.post(acceptPath)).toMatchObject(unconfirmed);
    expect(await auth('two-factor/setup', { password }, session)).toMatchObject(unconfirmed);
    await session.ok('POST', '/api/assets/', { body: { name: 'Its own workspace works' } });

    const token = await mailedToken('ada@example.com', 'confirm-email');
    expect((await auth('email-confirmation/confirm', { token }, await register('eve@example.com'))).status).toBe(410);
    expect(await isConfirmed(session)).toBe(false);
    expect((await auth('email-confirmation/confirm', { token }, session)).status).toBe(200);
    await session.ok('POST', acceptPath);
    expect((await auth('email-confirmation', undefined, session)).status).toBe(409);
    expect(await isConfirmed(server.workspace.owner)).toBe(true);
  });

  test('is not confirmed by an invitation, which anyone can make, but may accept that one', async () => {
    const own = await invite('bo@example.com');
    const session = await register('bo@example.com', { invitationToken: own.token });
    await session.ok('POST', own.acceptPath);
    expect(await session.post((await invite('bo@example.com')).acceptPath)).toMatchObject(unconfirmed);
  });

  test('goes to its real owner by a password reset', async () => {
    const squatter = await register('cy@example.com');
    await auth('password-reset', { email: 'cy@example.com' });
    const token = await mailedToken('cy@example.com', 'reset-password');
    expect(await isConfirmed(sessionOf(await auth('password-reset/confirm', { token, password })))).toBe(true);
    expect(await statusOf(squatter)).toBe(401);
  });

  test('gets no notification mail, and a new link when the first has expired, five times an hour', async () => {
    const email = 'di@example.com';
    const session = await register(email);
    await session.ok('PUT', '/api/notifications/preferences', {
      body: { kinds: { 'api_key.expiring': { email: true } } },
    });
    await session.ok('POST', `${current}/api-keys`, { body: { name: 'Brief', expiresInDays: 2 } });
    const confirm = async () =>
      (await auth('email-confirmation/confirm', { token: await mailedToken(email, 'confirm-email') }, session)).status;
    await server.advance(1.5 * day);
    expect((await session.ok('GET', '/api/notifications')).unreadCount).toBe(1);
    expect(mailbox.to(email)).toHaveLength(1);
    expect(await confirm()).toBe(410);
    expect(tally(await atOnce(6, () => auth('email-confirmation', undefined, session)))).toEqual({
      202: 5,
      rate_limit_exceeded: 1,
    });
    expect(await confirm()).toBe(200);
  });
});
