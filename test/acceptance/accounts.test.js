import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { atOnce, behindProxy, newClient, refusal, tally } from '../support/clients.js';
import { root } from '../support/find-program.js';
import { day, hour, minute, password, useServer } from '../support/index.js';
import { startMailbox } from '../support/mailbox.js';

const mailbox = await startMailbox();
afterAll(mailbox.stop);
const server = useServer({
  operator: false,
  env: {
    ...behindProxy,
    HOLDFAST_SIGNUP: 'open',
    HOLDFAST_SMTP_URL: mailbox.url,
    HOLDFAST_MAIL_FROM: 'Files <files@example.com>',
  },
});

const auth = (path, body, client = server.anonymous) =>
  client.post(`/api/auth/${path}`, { body, headers: newClient() });
const sessionOf = ({ body }) => server.anonymous.with({ Authorization: `Bearer ${body.accessToken}` });
const register = (email, more) => auth('register', { email, password, name: 'Someone', ...more });
const logIn = (email, given = password) => auth('login', { email, password: given });
const statusOf = async (session) => (await session.get('/api/auth/me')).status;
const operator = async () => sessionOf(await logIn('boss@example.com'));
const tokenIn = (text) => /\/reset-password#([\w-]+)/.exec(text)[1];

async function printedBySomeStart() {
  await server.halt();
  const child = spawn(process.execPath, [join(root, 'bin/holdfast.js'), 'serve'], {
    env: server.env,
    cwd: server.folder,
  });
  onTestFinished(() => child.kill('SIGKILL'));
  let printed = '';
  for await (const chunk of child.stdout) {
    printed += chunk;
    if (printed.includes('holdfast init')) break;
  }
  child.kill();
  await once(child, 'exit');
  await server.launch();
  return printed;
}

test('the link that a first start prints creates the operator, once', async () => {
  expect(await server.anonymous.ok('GET', '/api/server')).toMatchObject({
    setupPending: true,
    signup: 'open',
    mail: true,
    scanning: false,
    encryption: false,
    deliveryUrl: server.deliveryUrl,
  });
  expect((await register('early@example.com')).status).toBe(409);
  const [, token] = (await printedBySomeStart()).match(new RegExp(`${server.baseUrl}/setup#(\\S+)`));
  const account = { email: 'boss@example.com', password, workspaceName: 'Studio' };
  expect((await auth('setup', { ...account, token: 'guess' })).status).toBe(403);

  const answers = await atOnce(3, () => auth('setup', { ...account, token }));
  expect(tally(answers)).toEqual({ 201: 1, 409: 2 });
  const session = sessionOf(answers.find(({ status }) => status === 201));
  expect(await session.ok('GET', '/api/auth/me')).toMatchObject({
    name: 'boss',
    isOperator: true,
    ssoWorkspaceId: null,
  });
  expect(await session.ok('GET', '/api/workspaces/current')).toMatchObject({ name: 'Studio', plan: 'self_hosted' });
  expect((await auth('setup', { ...account, email: 'other@example.com', token })).status).toBe(409);
  expect((await server.anonymous.ok('GET', '/api/server')).setupPending).toBe(false);
});

test('open sign-up gives a workspace on the entry plan, and an address one account whatever its case', async () => {
  const created = await register(' Ada@Example.com ');
  expect(created).toMatchObject({ status: 201, body: { user: { email: 'Ada@Example.com', isOperator: false } } });
  expect((await sessionOf(created).ok('GET', '/api/workspaces')).items).toMatchObject([
    { plan: 'hobby', role: 'owner' },
  ]);
  expect((await register('ADA@example.com')).status).toBe(409);
  expect((await logIn('ada@EXAMPLE.com')).status).toBe(200);
  expect((await register('short@example.com', { password: '1234567' })).status).toBe(400);
  const [{ password_hash }] = await server.sql(`select password_hash from users where login = 'ada@example.com'`);
  expect(password_hash).toMatch(/^\$argon2id\$/);
  expect(JSON.stringify(await server.sql('select * from sessions'))).not.toContain(created.body.accessToken);
});

test('an unknown address and a wrong password get the same answer', async () => {
  const unknown = await logIn('nobody@example.com');
  const wrong = await logIn('ada@example.com', 'not the password');
  expect([unknown.status, unknown.body.message]).toEqual([401, 'Invalid email or password']);
  expect([wrong.status, wrong.body.message]).toEqual([401, 'Invalid email or password']);
});

test('signing out ends one session; a new password ends all the others', async () => {
  const [first, second, third] = [
    await register('bo@example.com'),
    await logIn('bo@example.com'),
    await logIn('bo@example.com'),
  ].map(sessionOf);
  await third.ok('POST', '/api/auth/logout');
  expect(await Promise.all([first, second, third].map(statusOf))).toEqual([200, 200, 401]);
  expect((await first.ok('PATCH', '/api/auth/me', { body: { name: 'Bo' } })).name).toBe('Bo');

  expect((await auth('password', { currentPassword: 'wrong', newPassword: 'another password' }, first)).status).toBe(
    422,
  );
  expect((await auth('password', { currentPassword: password, newPassword: 'another password' }, first)).status).toBe(
    200,
  );
  expect(await Promise.all([first, second].map(statusOf))).toEqual([200, 401]);
  expect((await logIn('bo@example.com')).status).toBe(401);
  expect((await logIn('bo@example.com', 'another password')).status).toBe(200);
});

test('a reset link arrives by mail, works once, and lasts an hour', async () => {
  const old = sessionOf(await register('cy@example.com'));
  for (const email of ['CY@example.com', 'nobody@example.com']) {
    expect(await auth('password-reset', { email })).toMatchObject({ status: 202, body: { requested: true } });
  }
  await server.settle();
  expect(mailbox.to('nobody@example.com')).toEqual([]);
  const resetMails = () => mailbox.to('cy@example.com').filter(({ subject }) => subject.startsWith('Reset'));
  const [mail] = resetMails();
  expect(mail.from).toEqual({ name: 'Files', address: 'files@example.com' });

  const reset = { token: tokenIn(mail.text), password: 'a brand new one' };
  expect(await statusOf(sessionOf(await auth('password-reset/confirm', reset)))).toBe(200);
  expect(await statusOf(old)).toBe(401);
  expect((await auth('password-reset/confirm', reset)).status).toBe(410);

  await atOnce(8, () => auth('password-reset', { email: 'cy@example.com' }));
  await server.settle();
  expect(resetMails()).toHaveLength(5);
  await server.advance(hour);
  const late = resetMails().map(({ text }) => auth('password-reset/confirm', { token: tokenIn(text), password }));
  expect(tally(await Promise.all(late))).toEqual({ 410: 5 });
});

test('an invitation is mailed even if the mail server is away at first, and its token lets someone register', async () => {
  const boss = await operator();
  mailbox.refusing = true;
  const { token } = await boss.ok('POST', '/api/workspaces/current/invitations', { body: { email: 'di@example.com' } });
  await server.settle();
  expect(JSON.stringify(await server.sql('select * from jobs'))).not.toContain(token);
  mailbox.refusing = false;
  await server.advance(minute);
  expect(mailbox.to('di@example.com')).toMatchObject([
    { subject: 'Join Studio on Holdfast', text: expect.stringContaining(`${server.baseUrl}/invite/${token}`) },
  ]);

  expect((await register('not-di@example.com', { invitationToken: token })).status).toBe(403);
  expect((await register('di@example.com', { invitationToken: 'guess' })).status).toBe(404);
  const di = sessionOf(await register('di@example.com', { invitationToken: token }));
  expect((await di.ok('GET', '/api/workspaces')).items).toEqual([]);
  await di.ok('POST', `/api/workspaces/invitations/${token}/accept`);
  expect((await di.ok('GET', '/api/workspaces')).items).toMatchObject([{ name: 'Studio', role: 'member' }]);
});

test('the sign-in routes share ten tries a minute for each client', async () => {
  const client = server.anonymous.with(newClient());
  const guess = (path) =>
    client.post(`/api/auth/${path}`, { body: { email: 'x@example.com', token: 'guess', password: '' } });
  expect(tally(await atOnce(10, () => guess('setup')))).toEqual({ 400: 10 });
  expect(await guess('login')).toMatchObject(refusal(429, 'rate_limit_exceeded'));
  expect((await logIn('ada@example.com')).status).toBe(200);
  await server.advance(minute);
  expect((await guess('login')).status).toBe(401);
});

test('the operator lists and pages accounts and workspaces, and hands out a reset link', async () => {
  const boss = await operator();
  const list = (what, query) => boss.ok('GET', `/api/admin/${what}`, { query });
  const first = await list('users', { limit: 3 });
  const rest = await list('users', { cursor: first.nextCursor });
  expect([...first.items, ...rest.items].map(({ email }) => email.split('@')[0])).toEqual([
    'boss',
    'Ada',
    'bo',
    'cy',
    'di',
  ]);
  expect(rest.nextCursor).toBeNull();
  expect((await list('users', { search: '%' })).items).toEqual([]);
  expect((await list('workspaces', { search: 'STUD' })).items).toMatchObject([
    { ownerEmail: 'boss@example.com', memberCount: 2 },
  ]);
  expect((await list('plans')).items[0]).toMatchObject({ id: 'hobby', figures: { seats: 2 } });

  const { url } = await boss.ok('POST', `/api/admin/users/${first.items[1].id}/password-reset`);
  expect((await auth('password-reset/confirm', { token: tokenIn(url), password })).body.user.email).toBe(
    'Ada@Example.com',
  );
});

test('holdfast admin changes a running install', async () => {
  const admin = async (...args) => JSON.parse((await server.cli(['admin', ...args, '--json'])).stdout);
  const [{ id }] = await admin('workspaces', 'ada@');
  const [, , , , wrong, users] = await Promise.all([
    admin('set-plan', id, 'pro'),
    admin('set-upload-limit', id, '1.5MiB'),
    admin('set-billing', id, 'active', '--period-end', '2099-01-15'),
    admin('reset-password', 'ADA@example.com', '--password', 'from the console'),
    server.cli(['admin', 'set-plan', id, 'gold']),
    server.cli(['admin', 'users']),
  ]);
  expect(wrong).toMatchObject({ code: 1, stderr: expect.stringContaining('self_hosted') });
  expect(users.stdout).toMatch(/boss@example.com +boss +operator/);
  expect(await admin('set-api-access', id, 'off')).toMatchObject({
    plan: 'pro',
    uploadLimitBytes: 1_572_864,
    periodEnd: '2099-01-15T00:00:00.000000',
    apiAccess: false,
  });
  const ada = sessionOf(await logIn('ada@example.com', 'from the console'));
  expect(await ada.ok('GET', '/api/workspaces/current/usage')).toMatchObject({
    plan: 'pro',
    maxUploadBytes: 1_572_864,
  });
});

test('sessions last thirty days, and then they and old rate windows are pruned', async () => {
  const boss = await operator();
  await server.advance(29 * day);
  expect(await statusOf(boss)).toBe(200);
  await server.advance(day);
  expect(await statusOf(boss)).toBe(401);
  expect(await server.sql('select id from sessions')).toEqual([]);
  expect(await server.sql('select key from rate_windows')).toEqual([]);
});
